// The assistant's turns from one rendering: the interpreter says which message each piece of the text was written for.
import type { ValueMap } from '../../value';
import type { Piece } from '../jinja/output';
import { witnessOf } from './checks';
import type { EdgedText, TurnEdges } from './turn-edges';

/** Starts and ends in UTF-16 units, and for each pair the position of its message. */
export interface TurnSpans {
  spans: number[];
  messageIndexes: number[];
}

export interface Stretch {
  messageIndex: number;
  start: number;
  end: number;
}

const NEAR_END_UNITS = 64;

const isAssistant = (message: ReadonlyMap<unknown, unknown> | undefined): boolean =>
  message?.get('role') === 'assistant';

/**
 * The pieces in order and apart. An inner loop counts only where it writes another speaker's message inside the
 * assistant's turn, as some templates do with a tool's result.
 */
function flatten(pieces: Piece[]): Piece[] {
  const flat: Piece[] = [];
  for (const piece of pieces) {
    let firstInner = flat.length;
    while (firstInner > 0 && flat[firstInner - 1]!.start >= piece.start) firstInner--;
    let { start } = piece;
    for (const inner of flat.splice(firstInner)) {
      if (!isAssistant(piece.message) || isAssistant(inner.message)) continue;
      if (start < inner.start) flat.push({ ...piece, start, end: inner.start });
      flat.push(inner);
      start = inner.end;
    }
    if (start < piece.end) flat.push(start === piece.start ? piece : { ...piece, start });
  }
  return flat;
}

/** The stretches of the text by message. A template's own copy of a message stands for the next one with its role. */
export function stretchesOf(pieces: Piece[], messages: ValueMap[]): Stretch[] {
  const stretches: Stretch[] = [];
  let positions: Map<unknown, number> | undefined;
  let next = 0;
  for (const { message, start, end } of flatten(pieces)) {
    let messageIndex = messages[next] === message ? next : undefined;
    messageIndex ??= (positions ??= new Map(messages.map((one, at) => [one, at]))).get(message);
    for (let at = next; messageIndex === undefined && at < messages.length; at++)
      if (messages[at]!.get('role') === message.get('role')) messageIndex = at;
    if (messageIndex === undefined) continue;
    stretches.push({ messageIndex, start, end });
    next = messageIndex + 1;
  }
  return stretches;
}

/** Whether each message's text, if it was written at all, is on its own side of the mask. */
function separatesSpeakers(text: string, messages: ValueMap[], starts: number[], { spans }: TurnSpans): boolean {
  let next = 0;
  function isLearned(position: number): boolean {
    if (next > 0 && spans[next - 1]! > position) next = 0;
    while (next < spans.length && spans[next]! <= position) next++;
    return next % 2 === 1;
  }
  return messages.every((message, index) => {
    const witness = witnessOf(message);
    if (witness === '') return true;
    const isPlaced = (from: number) => {
      for (let at = text.indexOf(witness, from); at >= 0; at = text.indexOf(witness, at + 1))
        if (isLearned(at + witness.length - 1) === isAssistant(message)) return true;
      return false;
    };
    // It is the end of the message, so most often it is just before the next one starts.
    const nearEnd = (starts[index + 1] ?? text.length) - NEAR_END_UNITS;
    return (
      isPlaced(Math.max(starts[index]!, nearEnd)) || isPlaced(starts[index]!) || isPlaced(0) || !text.includes(witness)
    );
  });
}

/** The turns that the assistant's stretches make. Undefined if they are out of order, or there are none. */
export function spanStretches(
  text: EdgedText,
  messages: ValueMap[],
  stretches: Stretch[],
  edges: TurnEdges,
): TurnSpans | undefined {
  const turns: TurnSpans = { spans: [], messageIndexes: [] };
  for (const [at, stretch] of stretches.entries()) {
    const { messageIndex } = stretch;
    if (messageIndex < (turns.messageIndexes.at(-1) ?? 0)) return undefined;
    if (!isAssistant(messages[messageIndex])) continue;
    const isResumed = turns.messageIndexes.at(-1) === messageIndex;
    const opened = isResumed ? stretch.start : edges.start(text, stretch.start, messages[messageIndex - 1]);
    const isLast = at === stretches.length - 1 && messageIndex === messages.length - 1;
    const end = isLast ? edges.lastEnd(text) : edges.end(text, stretch.end, messages[messageIndex]!);
    const start = Math.max(opened, turns.spans.at(-1) ?? 0);
    if (start >= end) continue;
    turns.spans.push(start, end);
    turns.messageIndexes.push(messageIndex);
  }
  return turns.spans.length === 0 && messages.some(isAssistant) ? undefined : turns;
}

/** Undefined, never a guess, if the template reorders the messages, or writes them outside a loop. */
export function traceTurns(
  text: string,
  messages: ValueMap[],
  stretches: Stretch[],
  starts: number[],
  edges: TurnEdges,
): TurnSpans | undefined {
  const turns = spanStretches(text, messages, stretches, edges);
  return turns && separatesSpeakers(text, messages, starts, turns) ? turns : undefined;
}
