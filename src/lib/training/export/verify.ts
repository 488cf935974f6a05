import { openTokenizer } from '../../tokenizer/open';
import { openWithTransformersJs } from '../../tokenizer/transformers-js';
import type { TokenizerSource } from '../../tokenizer/types';

export interface Verification {
  textCount: number;
  mismatches: { index: number; ours: number[]; theirs: number[] }[];
}

/**
 * Reloads the exported files in `@huggingface/transformers`, and compares its ids with the page's. The one difference
 * that is let pass is stated on the card: a SentencePiece word model makes one token of a run of unknown words.
 */
export async function verifyExport(source: TokenizerSource, texts: readonly string[]): Promise<Verification> {
  const [ourTokenizer, theirTokenizer] = await Promise.all([openTokenizer(source), openWithTransformersJs(source)]);
  const { format, model, roles } = ourTokenizer.info;
  const fusedId = format === 'sentencepiece' && model === 'WordLevel' ? roles.unk?.id : undefined;
  const mismatches = texts.flatMap((text, index) => {
    const [ours, theirs] = [ourTokenizer, theirTokenizer].map((tokenizer) =>
      Array.from(tokenizer.encode(text, { addSpecialTokens: true }).ids).filter(
        (id, at, ids) => id !== fusedId || ids[at - 1] !== fusedId,
      ),
    ) as [number[], number[]];
    return ours.length === theirs.length && ours.every((id, at) => id === theirs[at]) ? [] : [{ index, ours, theirs }];
  });
  return { textCount: texts.length, mismatches };
}
