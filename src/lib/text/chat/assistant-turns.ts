import type { ValueMap } from '../../table/value';
import { messageTexts } from '../conversation';
import { EndlessTemplateError } from '../jinja/render';
import type { ChatTemplate } from './chat-template';

/** Each turn takes two more renderings of what precedes it, so the work grows with the square of this. */
const MAX_DERIVED_MESSAGES = 400;
/** This much of the end of an answer has to be found in a turn that the template has rewritten. */
const WITNESS_LENGTH = 24;

/** A template may end every rendering with the assistant's header. That is not part of the turn before it. */
function withoutTrailingHeader(turn: string, prompt: string, specialToken: RegExp): string {
  let shared = 0;
  while (shared < turn.length && turn.at(-1 - shared) === prompt.at(-1 - shared)) shared++;
  const closing = specialToken.exec(turn.slice(turn.length - shared));
  return closing ? turn.slice(0, turn.length - shared + closing.index + closing[0].length) : turn;
}

/** A template may drop the start of a turn, such as its reasoning, once another follows. Returns what is left. */
function survivingEnd(turn: string, rest: string, message: ValueMap): string | undefined {
  if (rest.startsWith(turn)) return turn;
  const witness = messageTexts(message).join('').split('</think>').at(-1)!.trim().slice(-WITNESS_LENGTH);
  for (let at = 1; at < turn.length - WITNESS_LENGTH / 2; at++) {
    if (turn[at] !== rest[0] || !rest.startsWith(turn.slice(at))) continue;
    return turn.includes(witness, at) ? turn.slice(at) : undefined;
  }
  return undefined;
}

function deriveTurns(template: ChatTemplate, messages: ValueMap[], whole: string, specialToken: RegExp) {
  const turns: number[] = [];
  for (const [at, message] of messages.entries()) {
    if (message.get('role') !== 'assistant') continue;
    const prompt = template.render(messages.slice(0, at), true).text;
    const isWhole = at === messages.length - 1 && !template.prompts;
    const answered = isWhole ? whole : template.render(messages.slice(0, at + 1), false).text;
    if (!whole.startsWith(prompt) || !answered.startsWith(prompt) || prompt.length < (turns.at(-1) ?? 0))
      return undefined;
    const written = withoutTrailingHeader(answered.slice(prompt.length), prompt, specialToken);
    const turn = survivingEnd(written, whole.slice(prompt.length), message);
    if (turn === undefined) return undefined;
    turns.push(prompt.length, prompt.length + turn.length);
  }
  return turns;
}

/**
 * The starts and ends of the assistant's turns in `whole`, for a template without generation tags. A turn is what the
 * model would have to write after the generation prompt. Undefined, never a guess, where the renderings of the
 * conversation's beginnings do not line up with the whole.
 */
export function findAssistantTurns(
  template: ChatTemplate,
  messages: ValueMap[],
  whole: string,
  specialToken: RegExp,
): number[] | undefined {
  if (messages.length > MAX_DERIVED_MESSAGES) return undefined;
  try {
    return deriveTurns(template, messages, whole, specialToken);
  } catch (error) {
    if (error instanceof EndlessTemplateError) throw error;
    return undefined;
  }
}
