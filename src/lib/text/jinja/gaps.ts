// A template can be run without its messages' contents, to learn what it writes around any content. Each content is then
// a gap. It is no string, so whatever does not know of gaps fails on one, and does not give a wrong answer.

/** How much a template has taken off one end of a content. Each takes all that the one before it does. */
export const STRIPPED = { nothing: 0, lineBreaks: 1, space: 2 } as const;

/** Stands for a message's content, which has more than white space. */
export interface Gap {
  messageIndex: number;
  left: number;
  right: number;
}

/** What a template has asked about the contents. It was told no each time. */
export interface Assumptions {
  /** No content has any of these. */
  absent: Set<string>;
  /** What is left of this content does not start, or end, with this character. */
  edges: { gap: Gap; side: 'left' | 'right'; character: string }[];
}

/** A gap is spelled as one character for private use. */
const GAP = /[\ue000-\uf8ff]/;
const FIRST_CODE = 0xe000;
const LEVELS = 3;
export const MAX_GAPS = 512;

export const spellGap = ({ messageIndex, left, right }: Gap): string =>
  String.fromCharCode(FIRST_CODE + (messageIndex * LEVELS + left) * LEVELS + right);

export function gapAt(text: string, at: number): Gap | undefined {
  if (!GAP.test(text.charAt(at))) return undefined;
  const code = text.charCodeAt(at) - FIRST_CODE;
  const [left, right] = [Math.floor(code / LEVELS) % LEVELS, code % LEVELS];
  return { messageIndex: Math.floor(code / LEVELS ** 2), left, right };
}

export function dependsOnContent(): never {
  throw new Error('It depends on what a message says.');
}

/** A text with at least one gap. Its methods are those of a string. */
export class Gapped {
  readonly spelling: string;
  readonly assumed: Assumptions;

  constructor(spelling: string, assumed: Assumptions) {
    this.spelling = spelling;
    this.assumed = assumed;
  }

  get length(): number {
    return this.spelling.length;
  }

  /** Another text of the same rendering. */
  respelled(spelling: string): Gapped | string {
    return GAP.test(spelling) ? new Gapped(spelling, this.assumed) : spelling;
  }

  startsWith(affix: string, start = 0): boolean {
    for (const character of affix) {
      if (this.#assumesOther(start, 'left', character) || !this.spelling.startsWith(character, start)) return false;
      start += character.length;
    }
    return true;
  }

  endsWith(affix: string, end = this.length): boolean {
    for (const character of Array.from(affix).reverse()) {
      if (this.#assumesOther(end - 1, 'right', character) || !this.spelling.endsWith(character, end)) return false;
      end -= character.length;
    }
    return true;
  }

  /** Only a gap alone can be asked, since a part could also lie across a gap's edge. */
  assumeAbsent(part: string): void {
    if (this.length > 1 || part === '') dependsOnContent();
    this.assumed.absent.add(part);
  }

  #assumesOther(at: number, side: 'left' | 'right', character: string): boolean {
    const gap = gapAt(this.spelling, at);
    if (gap) this.assumed.edges.push({ gap, side, character });
    return gap !== undefined;
  }
}
