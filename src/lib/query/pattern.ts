import { AppError } from '../errors';

export interface Pattern {
  text: string;
  regex?: boolean;
  matchCase?: boolean;
}

export const MAX_PATTERN_LENGTH = 2000;

const escapeRegex = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');

/** Python and RE2 let any punctuation be escaped, where JavaScript's Unicode mode refuses `\-`, `\_` or `\"`. */
function allowEscapedPunctuation(source: string): string {
  return source.replace(/\\(.)/gs, (escape, character: string) =>
    /[ !"#%&',\-:;<=>@_`~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escape,
  );
}

/** Compiling is always quick. Running a user's expression may never end, so only a worker that can be killed does. */
export function compilePattern({ text, regex, matchCase }: Pattern, flags = ''): RegExp {
  if (text.length > MAX_PATTERN_LENGTH) {
    throw new AppError({
      reason: `Text to find can have at most ${MAX_PATTERN_LENGTH} characters.`,
      code: 'bad-pattern',
    });
  }
  try {
    return new RegExp(regex ? allowEscapedPunctuation(text) : escapeRegex(text), `${flags}${matchCase ? 'u' : 'iu'}`);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1)!.toLowerCase();
    throw new AppError({ reason: `This is not a valid regular expression: ${cause}.`, code: 'bad-pattern' });
  }
}

/** What is wrong with a pattern, as a sentence, if anything is. */
export function patternProblem(pattern: Pattern): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
