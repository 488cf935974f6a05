import type { Schema } from 'apache-arrow';
import type { OpenSourceOptions } from '../bytes/types';
import { AppError } from '../errors';
import { formatBytes, formatCount } from '../format';
import { mapLimited } from '../formats/concurrency';
import { shortened } from '../formats/details';
import { project, rowsByBlock } from '../formats/pieces';
import type { FileTable } from '../formats/types';
import { concatBatches, gatherRows } from '../table/gather';
import { typeName } from '../table/type-name';
import type {
  DetailSection,
  ReadRowsOptions,
  RowBatch,
  RowFault,
  ScanOptions,
  Table,
  TableDescriptor,
} from '../table/types';
import { conform } from '../arrays/conform';
import type { TableLayout } from '../formats/layout';
import { scanTogether } from './scan-together';
import { ShardFiles } from './shard-files';
import { ShardIndex } from './shard-index';
import { type ShardStretch, tablePartitions } from './shard-partitions';

const FILES_AT_ONCE = 8;
const FORMAT_NAMES = {
  parquet: 'Parquet',
  arrow: 'Arrow',
  eval: 'Inspect log',
  text: 'Text',
  xlsx: 'Workbook',
  webdataset: 'WebDataset',
  media: 'Media',
};

/** Any number of files of any formats as one table. It resolves once the first file with rows is open. */
export async function openTable(descriptor: TableDescriptor, options: OpenSourceOptions = {}): Promise<Table> {
  if (descriptor.files.length === 0)
    throw new AppError({ reason: 'There are no files to open.', code: 'no-readable-files' });
  const files = new ShardFiles(descriptor);
  const index = new ShardIndex(files, descriptor.layout as TableLayout | undefined);
  if (!descriptor.layout) await index.findFirstRows(options);
  const nameOf = (at: number) => files.files[at]!.source.name;
  // One file has the table's schema already, and its batches pass through untouched.
  const only = files.files.length === 1 ? (await index.open(index.shards()[0]!, options)).table : undefined;

  const alone = (table: FileTable) => [{ ...index.shards()[0]!, partitions: table.partitions() }];

  async function take(rowIds: readonly number[], { columns, signal }: ReadRowsOptions = {}): Promise<RowBatch> {
    const groups = rowsByBlock(index.shards(), rowIds);
    const taken = await mapLimited(groups, FILES_AT_ONCE, async ([shard, rows]) => {
      const { table } = await index.open(shard, { signal });
      return table.take(rows, { columns: ownColumns(table, columns), signal });
    });
    // The schema is read last: it only widens, so by now it holds whatever the files gave.
    const { schema } = project(index.status().schema, columns);
    const parts = taken.map((part, at) => conform(part, schema, nameOf(groups[at]![0].at)));

    const positions = new Map<number, number>();
    const faultsByPosition = new Map<number, RowFault[]>();
    for (const [at, [shard, rows]] of groups.entries()) {
      const base = positions.size;
      for (const row of rows) positions.set(shard.rowStart + row, positions.size);
      for (const fault of parts[at]!.faults) {
        faultsByPosition.set(base + fault.index, [...(faultsByPosition.get(base + fault.index) ?? []), fault]);
      }
    }
    const order = rowIds.map((rowId) => positions.get(rowId)!);
    const joined = concatBatches(
      schema,
      parts.map((part) => part.batch),
    );
    return {
      batch: order.every((position, at) => position === at) ? joined : gatherRows(joined, order),
      faults: order.flatMap((position, at) =>
        (faultsByPosition.get(position) ?? []).map((fault) => ({ ...fault, index: at })),
      ),
    };
  }

  async function* scanFile({ at, partition }: ShardStretch, { columns, skip, ...options }: ScanOptions) {
    const shard = index.shards()[at]!;
    const { table } = await index.open(shard, { signal: options.signal });
    const whole = index.status().schema;
    const { schema } = project(whole, columns);
    const own = {
      ...options,
      columns: ownColumns(table, columns),
      skip: skip && skipIn(table.status().schema, whole, skip),
    };
    for (const part of partition ? [partition] : table.partitions()) {
      for await (const scanned of table.scan(part, own)) {
        yield {
          ...(only ? scanned : conform(scanned, schema, nameOf(at))),
          rowStart: shard.rowStart + scanned.rowStart,
        };
      }
    }
  }

  async function details(signal?: AbortSignal): Promise<DetailSection[]> {
    const shards = index.shards();
    const rows = files.files.map(({ path }, at) => {
      const shard = shards[at];
      if (!shard?.format) return [path, shard ? 'not readable' : 'not read yet', '', '', ''];
      return [
        path,
        FORMAT_NAMES[shard.format],
        formatCount(shard.rowStart),
        formatCount(shard.rowCount),
        formatBytes(shard.byteCount),
      ];
    });
    const first = shards.find((shard) => shard.format)!;
    const sections = await (await index.open(first, { signal })).table.details(signal);
    return [
      shortened({ title: 'Files', header: ['File', 'Format', 'First row', 'Rows', 'Size'], rows }),
      ...sections.map((section) =>
        only ? section : { ...section, title: `${section.title} of ${files.files[first.at]!.path}` },
      ),
    ];
  }

  return {
    status: () => index.status(),
    index: (indexOptions = {}) => index.complete(indexOptions),
    take: only ? (rowIds, takeOptions) => only.take(rowIds, takeOptions) : take,
    partitions: () => tablePartitions(only ? alone(only) : index.partitioned()),
    settledPartitions() {
      if (index.shards().some(({ format = 'text' }) => format !== 'text')) return [];
      // Among several files, one's own types may still change while the table's do not. The last partition may grow.
      return tablePartitions(only ? alone(only) : index.finished).slice(0, -1);
    },
    scan(partition, scanOptions = {}) {
      const stretches = partition.locator as ShardStretch[];
      if (stretches.length === 1) return scanFile(stretches[0]!, scanOptions);
      return scanTogether(stretches.map((stretch) => scanFile(stretch, { ...scanOptions, transient: false })));
    },
    describe: () => ({ ...descriptor, files: [...files.files], layout: index.layout() }),
    details,
  };
}

/** Those of the wanted columns that this file has. */
function ownColumns(table: FileTable, columns: readonly string[] | undefined): string[] | undefined {
  const names = new Set(table.status().schema.names);
  return columns?.filter((name) => names.has(name));
}

/** A file's statistics say nothing about a column whose type has changed. A column that it lacks is all null. */
function skipIn(own: Schema, whole: Schema, skip: NonNullable<ScanOptions['skip']>): ScanOptions['skip'] {
  if (own === whole) return skip;
  const ownTypes = new Map(own.fields.map((field) => [field.name, typeName(field.type)]));
  return (statistics) => {
    const rowCount = statistics.values().next().value?.rowCount;
    const safe = whole.fields.flatMap(({ name, type }) => {
      if (!ownTypes.has(name))
        return rowCount === undefined ? [] : [[name, { rowCount, nullCount: rowCount }] as const];
      return statistics.has(name) && ownTypes.get(name) === typeName(type)
        ? [[name, statistics.get(name)!] as const]
        : [];
    });
    return skip(new Map(safe));
  };
}
