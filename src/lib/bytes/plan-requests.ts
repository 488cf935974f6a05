/** Remote bytes are fetched and cached in blocks, so that a run of small reads costs one request. */
export const BLOCK_BYTES = 64 * 2 ** 10;
/** Downloading this much that nobody asked for takes less time than another round trip. */
const MAX_GAP_BLOCKS = 4;
const MAX_REQUEST_BLOCKS = 128;

/** Groups the wanted blocks into requests, each from its first block to its last. */
export function planRequests(blocks: Iterable<number>): number[][] {
  const requests: number[][] = [];
  for (const block of [...blocks].sort((a, b) => a - b)) {
    const open = requests.at(-1);
    const joins = open && block - open.at(-1)! <= MAX_GAP_BLOCKS + 1 && block - open[0]! < MAX_REQUEST_BLOCKS;
    if (joins) open.push(block);
    else requests.push([block]);
  }
  return requests;
}
