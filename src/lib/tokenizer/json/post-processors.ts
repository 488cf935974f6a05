import { type Field, quote } from '../field';
import { MAX_VOCAB_SIZE } from '../limits';
import { components } from './sequence';

/** What the post-processors do to a single text. */
export interface PostProcessing {
  prefixIds: number[];
  suffixIds: number[];
  /** One for each pass that trims spaces off the offsets. */
  trims: { keepsPrefixSpace: boolean }[];
}

function readTemplate(field: Field): [before: number[], after: number[]] {
  const sides: number[][] = [[]];
  for (const piece of field.get('single').list()) {
    const special = piece.get('SpecialToken').optional?.get('id');
    if (!special) {
      piece.get('Sequence').get('id').oneOf('A');
      sides.push([]);
      continue;
    }
    const token = field.get('special_tokens').get(special.string());
    if (token.isAbsent) special.fail(`${quote(special.value)} is not among the template's special_tokens.`);
    sides.at(-1)!.push(
      ...token
        .get('ids')
        .list()
        .map((id) => id.integer(MAX_VOCAB_SIZE)),
    );
  }
  if (sides.length !== 2) field.get('single').fail('The template should hold the text exactly once.');
  return sides as [number[], number[]];
}

export function readPostProcessing(field: Field): PostProcessing {
  const result: PostProcessing = { prefixIds: [], suffixIds: [], trims: [] };
  const wrap = (before: number[], after: number[]) => {
    result.prefixIds.unshift(...before);
    result.suffixIds.push(...after);
  };
  for (const processor of components(field, 'processors')) {
    const type = processor.get('type').string();
    const idOf = (key: string) => [processor.get(key).at(1).integer(MAX_VOCAB_SIZE)];
    if (type === 'TemplateProcessing') wrap(...readTemplate(processor));
    else if (type === 'BertProcessing' || type === 'RobertaProcessing') wrap(idOf('cls'), idOf('sep'));
    else if (type !== 'ByteLevel') processor.get('type').unknownType('post-processor');

    if ((type === 'ByteLevel' || type === 'RobertaProcessing') && processor.get('trim_offsets').boolean(false)) {
      result.trims.push({ keepsPrefixSpace: processor.get('add_prefix_space').boolean() });
    }
  }
  return result;
}

const isSpace = (char: string) => /[\p{White_Space}Ġ]/u.test(char);

function countSpaces(token: string): [leading: number, trailing: number] {
  let [leading, trailing] = [0, 0];
  while (leading < token.length && isSpace(token[leading]!)) leading++;
  while (trailing < token.length && isSpace(token[token.length - 1 - trailing]!)) trailing++;
  return [leading, trailing];
}

/**
 * Moves each token's offsets inwards, by as many characters of `text` as the token has spaces at that end.
 * `tokenAt` gives the token with an index, as it was matched.
 */
export function trimOffsets(
  offsets: Uint32Array,
  text: Uint8Array,
  tokenAt: (index: number) => string,
  { keepsPrefixSpace }: PostProcessing['trims'][number],
): void {
  const isInsideChar = (at: number) => ((text[at] ?? 0) & 0xc0) === 0x80;
  for (let index = 0; index < offsets.length / 2; index++) {
    let [leading, trailing] = countSpaces(tokenAt(index));
    let [start, end] = [offsets[2 * index]!, offsets[2 * index + 1]!];
    if (keepsPrefixSpace && leading === 1 && (index === 0 || start === 0)) leading = 0;
    for (; leading > 0 && start < end; leading--) {
      do start++;
      while (isInsideChar(start));
    }
    for (; trailing > 0 && start < end; trailing--) {
      do end--;
      while (isInsideChar(end));
    }
    offsets[2 * index] = start;
    offsets[2 * index + 1] = end;
  }
}
