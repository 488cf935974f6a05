// A turn is what the model has to write after the generation prompt, which is not quite what a template writes for the
// message. The difference is learned once for each template, from short made-up conversations.
import { parseJson } from '../../json/parse';
import type { Value, ValueMap } from '../../value';
import { EndlessTemplateError, type Piece } from '../jinja/output';
import { stretchesOf } from './traced-turns';

const [ASK, ANSWER, CALL, RESULT] = parseJson(`[
  {"role": "user", "content": "Question"},
  {"role": "assistant", "content": "Reply"},
  {"role": "assistant", "content": "",
   "tool_calls": [{"id": "call00001", "type": "function", "function": {"name": "look", "arguments": {"at": "it"}}}]},
  {"role": "tool", "name": "look", "tool_call_id": "call00001", "content": "Seen"}
]`) as [ValueMap, ValueMap, ValueMap, ValueMap];

export const SAMPLE_TOOLS = parseJson(`[{"type": "function", "function": {"name": "look", "description": "Looks.",
  "parameters": {"type": "object", "properties": {"at": {"type": "string", "description": "What."}}, "required": ["at"]}}}
]`) as Value[];

/** A marker, a word or a character. A header is matched in whole ones, so that `<think>` is not cut after its `<`. */
const ATOM = /<[^<>\s]*>|\[[^[\]\s]*\]|\w+|[^]/gu;

/** All that finding a turn's edges asks of a text. */
export type EdgedText = Pick<string, 'length' | 'startsWith' | 'endsWith'>;

type Render = (messages: ValueMap[], addGenerationPrompt?: boolean, pieces?: Piece[]) => { text: string };

/** How a turn's end differs from that of its message's text. At most one is not empty. */
interface Ending {
  /** Closes the turn, but is written with the next message. */
  after: string;
  /** Is written with the message, but only because another follows. */
  excess: string;
}

/** A template may refuse a made-up conversation, as many do one with tools. */
function attempt<Result>(learn: () => Result): Result | undefined {
  try {
    return learn();
  } catch (error) {
    if (error instanceof EndlessTemplateError) throw error;
    return undefined;
  }
}

export class TurnEdges {
  readonly #render: Render;
  #afterUser: string[] | undefined;
  #afterTool: string[] | undefined;
  #answerEnding: Ending | undefined;
  #callEnding: Ending | undefined;
  #trailingPrompt: string | undefined;

  constructor(render: Render) {
    this.#render = render;
  }

  /** Passes as much of the generation prompt as is there. It may open a `<think>` that a stored turn lacks. */
  start(text: EdgedText, messageStart: number, previous: ValueMap | undefined): number {
    const afterUser = (this.#afterUser ??= this.#learnHeader([ASK]) ?? []);
    const role = previous?.get('role');
    const followsTool = role === 'tool' || role === 'ipython';
    const header = followsTool ? (this.#afterTool ??= this.#learnHeader([ASK, CALL, RESULT]) ?? afterUser) : afterUser;
    let start = messageStart;
    for (let at = 0; at < header.length && text.startsWith(header[at]!, start); at++) start += header[at]!.length;
    return start;
  }

  end(text: EdgedText, messageEnd: number, message: ValueMap): number {
    const calls = message.get('tool_calls');
    const { after, excess } =
      Array.isArray(calls) && calls.length > 0
        ? (this.#callEnding ??= this.#learnEnding(CALL, RESULT))
        : (this.#answerEnding ??= this.#learnEnding(ANSWER, ASK));
    if (excess !== '' && text.endsWith(excess, messageEnd)) return messageEnd - excess.length;
    return messageEnd + (text.startsWith(after, messageEnd) ? after.length : 0);
  }

  /** The last turn has all that ends the text, but for a generation prompt, which some templates always write. */
  lastEnd(text: EdgedText): number {
    const prompt = (this.#trailingPrompt ??= attempt(() => this.#learnTrailingPrompt()) ?? '');
    return text.length - (text.endsWith(prompt) ? prompt.length : 0);
  }

  #trace(messages: ValueMap[], addGenerationPrompt?: boolean) {
    const pieces: Piece[] = [];
    const { text } = this.#render(messages, addGenerationPrompt, pieces);
    return { text, stretches: stretchesOf(pieces, messages) };
  }

  #learnHeader(before: ValueMap[]): string[] | undefined {
    return attempt(() => {
      const prompt = this.#trace(before, true);
      const answered = this.#trace([...before, ANSWER], false);
      const { start } = answered.stretches.find(({ messageIndex }) => messageIndex === before.length)!;
      const linesUp = answered.text.startsWith(prompt.text.slice(0, start));
      return prompt.text.slice(linesUp ? start : prompt.stretches.at(-1)!.end).match(ATOM) ?? [];
    });
  }

  #learnEnding(turn: ValueMap, next: ValueMap): Ending {
    const learned = attempt(() => {
      const whole = this.#render([ASK, turn]).text;
      const alone = whole.slice(0, this.lastEnd(whole));
      const { text, stretches } = this.#trace([ASK, turn, next], false);
      const { end } = stretches.find(({ messageIndex }) => messageIndex === 1)!;
      return text.startsWith(alone) ? { after: alone.slice(end), excess: text.slice(alone.length, end) } : undefined;
    });
    return learned ?? { after: '', excess: '' };
  }

  #learnTrailingPrompt(): string {
    const prompt = this.#trace([ASK, ANSWER], true);
    if (this.#render([ASK, ANSWER]).text !== prompt.text) return '';
    const closed = this.#render([ASK, ANSWER], false).text;
    if (closed !== prompt.text && prompt.text.startsWith(closed)) return prompt.text.slice(closed.length);
    const header = this.#learnHeader([ASK])?.join('') ?? '';
    return prompt.text.endsWith(header) ? header : '';
  }
}
