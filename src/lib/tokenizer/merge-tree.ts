import type { TokenizerCore } from '../../wasm/tokenizer/core';
import { type Merges, NONE } from '../../wasm/tokenizer/exports';
import type { MergeNode } from './types';

/** Replays BPE on a token's own characters, given by id. There is no tree if that does not end in the token. */
export function replayMerges(
  { wasm }: TokenizerCore,
  merges: Merges,
  idToToken: (id: number) => string | undefined,
  charIds: readonly (number | undefined)[],
  id: number,
): MergeNode | undefined {
  if (charIds.includes(undefined)) return undefined;
  const nodes = charIds.map((charId): MergeNode => ({ id: charId!, token: idToToken(charId!)! }));
  while (nodes.length > 1) {
    const ranks = nodes.slice(1).map((right, index) => wasm.mergeRank(merges, nodes[index]!.id, right.id));
    const rank = ranks.reduce((least, next) => (next !== NONE && next < least ? next : least), Infinity);
    if (rank === Infinity) return undefined;
    const index = ranks.indexOf(rank);
    const [left, right] = [nodes[index]!, nodes[index + 1]!];
    const merged = wasm.mergeResult(merges, left.id, right.id);
    nodes.splice(index, 2, { id: merged, token: idToToken(merged)!, merge: { rank, left, right } });
  }
  return nodes[0]?.id === id ? nodes[0] : undefined;
}
