// A copy of an instance's memory, from which another instance goes on without building anything. It is the length of
// a header, the header as JSON, and the runs of memory that are not zero.
import { buildOf } from '../load';
import type { TokenizerCore } from './core';
import type { Bytes } from './exports';

const LENGTH_BYTES = 4;
const BLOCK_BYTES = 2 ** 12;

interface Header {
  /** Of the caller's note. */
  version: number;
  /** The layout of the memory belongs to one build of the module. */
  build: string;
  end: number;
  note: Bytes;
  runs: [start: number, end: number][];
  checksum: string;
}

function usedRuns(memory: ArrayBuffer, end: number): Header['runs'] {
  const words = new Int32Array(memory);
  const runs: Header['runs'] = [];
  for (let start = 0; start < end; start += BLOCK_BYTES) {
    const lastWord = (start + BLOCK_BYTES) / words.BYTES_PER_ELEMENT;
    let word = start / words.BYTES_PER_ELEMENT;
    while (word < lastWord && words[word] === 0) word++;
    if (word === lastWord) continue;
    if (runs.at(-1)?.[1] === start) runs.at(-1)![1] += BLOCK_BYTES;
    else runs.push([start, start + BLOCK_BYTES]);
  }
  return runs;
}

function checksumOf({ wasm }: TokenizerCore, { end, note, runs }: Pick<Header, 'end' | 'note' | 'runs'>): string {
  const seed = (BigInt(end) << 32n) | BigInt(note);
  return String(runs.reduce((sum, run) => wasm.checksum(sum, ...run), seed));
}

/** `note` is what the caller needs to find its way in the memory again. */
export function saveImage(core: TokenizerCore, version: number, note: string): Blob {
  const place = { note: core.bytes(note), end: core.wasm.heapEnd() };
  const { buffer } = core.wasm.memory;
  const layout = { ...place, runs: usedRuns(buffer, place.end) };
  const header: Header = { version, build: buildOf(core.module), ...layout, checksum: checksumOf(core, layout) };
  const json = JSON.stringify(header);
  const runs = header.runs.map(([start, end]) => new Uint8Array(buffer, start, end - start));
  return new Blob([Uint32Array.of(json.length), json, ...runs]);
}

/** Gives a function that fills its argument with the next bytes of the chunks. */
function readerOf(chunks: AsyncIterator<Uint8Array>) {
  let rest: Uint8Array = new Uint8Array();
  return async <Target extends Uint8Array>(target: Target): Promise<Target> => {
    for (let filled = 0; filled < target.length;) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) throw new Error('The image is cut short.');
        rest = next.value;
      }
      const part = rest.subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    return target;
  };
}

/** Writes an image over a new core's memory, and returns its note. It throws if the image is stale or damaged. */
export async function restoreImage(
  core: TokenizerCore,
  version: number,
  chunks: AsyncIterator<Uint8Array>,
): Promise<string> {
  const read = readerOf(chunks);
  const headerBytes = new DataView((await read(new Uint8Array(LENGTH_BYTES))).buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(await read(new Uint8Array(headerBytes)))) as Header;
  if (header.version !== version || header.build !== buildOf(core.module)) throw new Error('The image is stale.');

  const writtenEnd = core.wasm.heapEnd() + BLOCK_BYTES;
  core.wasm.reserveHeap(header.end + BLOCK_BYTES);
  const memory = new Uint8Array(core.wasm.memory.buffer).fill(0, 0, writtenEnd);
  for (const [start, end] of header.runs) await read(memory.subarray(start, end));
  if (checksumOf(core, header) !== header.checksum) throw new Error('The image is damaged.');
  return new TextDecoder().decode(core.readBytes(header.note));
}
