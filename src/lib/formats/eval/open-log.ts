import type { ByteSource } from '../../bytes/types';
import { soleScorerName } from '../../evals/run';
import { jsonLog, type JsonOutline, outlineJsonLog } from './json-log';
import type { Log } from './log';
import { addToShape, emptyShape, findShape, fitIds, type Shape } from './shape';
import { openZipLog } from './zip-log';

/** What indexing a log finds. Cloneable. */
export interface LogLayout {
  shape: Shape;
  /** Only for a `.json` log. A zip's own directory is as quick to read again. */
  outline?: JsonOutline;
}

export interface IndexedLog {
  log: Log;
  layout: LogLayout;
}

export interface OpenedLog extends IndexedLog {
  /** Absent if the layout is final. */
  finish?: (signal?: AbortSignal, onProgress?: (share: number) => void) => Promise<IndexedLog>;
}

/** A log that needs no more than this read to be indexed opens complete. */
const QUICK_SUMMARY_BYTES = 128 * 2 ** 10;
const QUICK_JSON_BYTES = 16 * 2 ** 20;
/** Until the summaries are read, the columns are those of the first samples. */
const FIRST_SAMPLES = 4;

async function openZip(source: ByteSource, layout?: LogLayout, signal?: AbortSignal): Promise<OpenedLog> {
  const log = await openZipLog(source, signal);
  if (layout) return { log, layout };
  const soleScorer = soleScorerName(log.header);
  const finish: OpenedLog['finish'] = async (signal, onProgress) => {
    const shape = await findShape(log, await log.summaries(signal), { soleScorer, signal, onProgress });
    return { log, layout: { shape } };
  };
  if (log.summaryBytes > 0 && log.summaryBytes <= QUICK_SUMMARY_BYTES) return finish(signal);
  const shape = await findShape({ ...log, slots: log.slots.slice(0, FIRST_SAMPLES) }, [], { soleScorer, signal });
  return { log, layout: { shape: fitIds(shape, log.slots) }, finish };
}

/** The one `score` of an old log is named by the header, which may come after the samples. */
const UNNAMED_SCORER = '\0';

async function openJson(source: ByteSource, layout?: LogLayout, signal?: AbortSignal): Promise<OpenedLog> {
  if (layout?.outline) return { log: jsonLog(source, layout.outline), layout };
  const finish: OpenedLog['finish'] = async (signal, onProgress) => {
    const shape = emptyShape();
    const onSample = (sample: Map<string, Uint8Array>) => void addToShape(shape, sample, UNNAMED_SCORER);
    const outline = await outlineJsonLog(source, { signal, onProgress, onSample });
    const named = (name: string) => name.replace(UNNAMED_SCORER, () => soleScorerName(outline.header));
    shape.scores = new Map(Array.from(shape.scores, ([name, kind]) => [named(name), kind]));
    return { log: jsonLog(source, outline), layout: { shape: fitIds(shape, outline.slots), outline } };
  };
  if (source.size <= QUICK_JSON_BYTES) return finish(signal);
  // Rows are sorted, so none has its id before all are found.
  return { log: jsonLog(source, { header: new Map(), slots: [] }), layout: { shape: emptyShape() }, finish };
}

/** Opens an `.eval` or a `.json` log, told apart by content. */
export async function openLog(source: ByteSource, layout?: LogLayout, signal?: AbortSignal): Promise<OpenedLog> {
  const isZip = layout ? !layout.outline : new TextDecoder().decode(await source.read(0, 2, signal)) === 'PK';
  return (isZip ? openZip : openJson)(source, layout, signal);
}
