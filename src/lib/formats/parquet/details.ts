import { formatBytes, formatCount } from '../../format';
import type { DetailSection } from '../../table/types';
import { pacer } from '../concurrency';
import { metadataSection, shortened } from '../details';
import type { ParquetFile } from './file';
import { CODEC_NAMES, ENCODING_NAMES } from './format';

const named = (ids: Set<number>, names: string[]): string =>
  [...ids].map((id) => names[id] ?? `number ${id}`).join(', ');

export async function parquetDetails(file: ParquetFile, signal?: AbortSignal): Promise<DetailSection[]> {
  const { columns, rowGroups, createdBy } = file.footer;
  const totals = columns.map(() => ({
    codecs: new Set<number>(),
    encodings: new Set<number>(),
    stored: 0,
    uncompressed: 0,
  }));
  const groupRows: string[][] = [];
  const pause = pacer(signal);
  for (const group of rowGroups) {
    const chunks = file.chunks(group);
    let [stored, uncompressed] = [0, 0];
    for (const [position, { leaves }] of columns.entries()) {
      const total = totals[position]!;
      for (const chunk of leaves.map(({ index }) => chunks[index]!)) {
        total.codecs.add(chunk.codec);
        for (const encoding of chunk.encodings) total.encodings.add(encoding);
        total.stored += chunk.end - chunk.start;
        total.uncompressed += chunk.uncompressedBytes;
        stored += chunk.end - chunk.start;
        uncompressed += chunk.uncompressedBytes;
      }
    }
    const counts = [group.index, group.rowStart, group.rowCount].map(formatCount);
    groupRows.push([
      ...counts,
      formatBytes(stored),
      formatBytes(uncompressed),
      chunks.every((chunk) => chunk.offsetIndex) ? 'yes' : 'no',
    ]);
    await pause();
  }
  return [
    {
      title: 'Format',
      header: ['Format', 'Written by', 'Size', 'Row groups'],
      rows: [['Parquet', createdBy ?? 'unknown', formatBytes(file.source.size), formatCount(rowGroups.length)]],
    },
    {
      title: 'Column storage',
      header: ['Column', 'Codec', 'Encodings', 'Stored', 'Uncompressed'],
      rows: totals.map(({ codecs, encodings, stored, uncompressed }, position) => [
        file.schema.fields[position]!.name,
        named(codecs, CODEC_NAMES),
        named(encodings, ENCODING_NAMES),
        formatBytes(stored),
        formatBytes(uncompressed),
      ]),
    },
    shortened({
      title: 'Row groups',
      header: ['Row group', 'First row', 'Rows', 'Stored', 'Uncompressed', 'Page index'],
      rows: groupRows,
    }),
    ...metadataSection(file.schema),
  ];
}
