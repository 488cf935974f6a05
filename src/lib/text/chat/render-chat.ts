import type { ValueMap } from '../../value';
import type { Piece } from '../jinja/output';
import type { ChatTemplate } from './chat-template';
import { findTurnsByPrefixes } from './prefix-turns';
import { stretchesOf, traceTurns, type Stretch, type TurnSpans } from './traced-turns';

/** The assistant's turns; `tagged` if the template itself marked them. */
export interface Turns extends TurnSpans {
  tagged: boolean;
}

export interface RenderedChat {
  text: string;
  /** Undefined where they cannot be told. */
  turns: Turns | undefined;
  /** Where to start looking for each message in the text. */
  starts: number[];
}

/** A generation block is for the message whose stretch it starts in, or else for the next of the assistant's. */
function taggedTurns(spans: number[], messages: ValueMap[], stretches: Stretch[]): Turns {
  const messageIndexes: number[] = [];
  for (let at = 0, next = 0; at < spans.length; at += 2) {
    while (next < stretches.length && stretches[next]!.end <= spans[at]!) next++;
    let index = stretches[next]?.messageIndex ?? (messageIndexes.at(-1) ?? -1) + 1;
    while (index < messages.length && messages[index]!.get('role') !== 'assistant') index++;
    messageIndexes.push(Math.min(index, messages.length - 1));
  }
  return { spans, messageIndexes, tagged: true };
}

/** A template may write its preamble with the first such message, which tracing would then take for the answer's. */
export const opensWithAnswer = (messages: ValueMap[]): boolean =>
  messages.find((message) => message.get('role') !== 'system')?.get('role') === 'assistant';

/** A conversation's text, and the assistant's turns in it. Throws what the template throws. */
export function renderChat(template: ChatTemplate, messages: ValueMap[]): RenderedChat {
  const pieces: Piece[] = [];
  const { text, generated } = template.render(messages, undefined, pieces);
  const stretches = stretchesOf(pieces, messages);
  const starts = messages.map(() => 0);
  for (const { messageIndex, start } of stretches) starts[messageIndex] ||= start;
  if (template.tagged) return { text, starts, turns: taggedTurns(generated, messages, stretches) };
  const traced = () => traceTurns(text, messages, stretches, starts, template.edges);
  const byPrefixes = () => findTurnsByPrefixes(template, messages, text);
  const found = opensWithAnswer(messages) ? (byPrefixes() ?? traced()) : (traced() ?? byPrefixes());
  return { text, starts, turns: found && { spans: found.spans, messageIndexes: found.messageIndexes, tagged: false } };
}
