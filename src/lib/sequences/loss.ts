import type { Rules } from './rules';
import { raggedStart, type TokenScan } from './scan';

/** Calls `visit` with each range of a document's body that the loss covers, in order. */
export function forEachLossSpan(
  scan: TokenScan,
  document: number,
  loss: Rules['loss'],
  visit: (start: number, end: number) => void,
): void {
  const count = scan.counts[document]!;
  if (loss === 'all') return visit(0, count + 1);
  const byTurn = loss === 'assistant';
  const spans = byTurn ? scan.turns.values : scan.answers;
  const last = byTurn ? scan.turns.ends[document]! : 2 * document + 2;
  for (let at = byTurn ? raggedStart(scan.turns, document) : 2 * document; at < last; at += 2) {
    // An appended EOS is learned with the span that it closes.
    visit(spans[at]!, spans[at + 1] === count ? count + 1 : spans[at + 1]!);
  }
}

/** Counts the tokens of a range of a document's body that the loss covers. */
export function lossCounter(
  scan: TokenScan,
  loss: Rules['loss'],
): (document: number, start: number, end: number) => number {
  if (loss === 'all') return (_, start, end) => Math.max(0, end - start);
  let [from, to, total] = [0, 0, 0];
  const add = (start: number, end: number) => {
    total += Math.max(0, Math.min(end, to) - Math.max(start, from));
  };
  return (document, start, end) => {
    from = start;
    to = end;
    total = 0;
    forEachLossSpan(scan, document, loss, add);
    return total;
  };
}
