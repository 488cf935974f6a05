// For the tokenizer's worker, which is given cells and reads no table.
import { rowEncoder } from '../../lib/sequences/documents';
import { NO_TEXT } from '../../lib/sequences/flags';
import { describeRow, spellToken, type RowDetail } from '../../lib/sequences/row-detail';
import type { RowCells } from '../../lib/sequences/row-text';
import { findNamedTokens, type NamedTokens, type Rules, type TokenTexts } from '../../lib/sequences/rules';
import type { TextPlan } from '../../lib/text/text-plan';
import { openTokenizer } from '../../lib/tokenizer/open';
import type { TokenizerSource } from '../../lib/tokenizer/types';

/** What turns a row into ids. */
export interface Encoder {
  tokenizer: TokenizerSource;
  text: TextPlan;
}

/** The tokens of each document of each row, or -1 where it has no text. */
export async function countCells({ tokenizer, text, rows }: Encoder & { rows: RowCells[] }): Promise<number[][]> {
  const encodeRow = rowEncoder(await openTokenizer(tokenizer), text);
  return rows.map((cells) => encodeRow(cells).map(({ ids, flags }) => (flags & NO_TEXT ? -1 : ids.length)));
}

export async function detail(
  input: Encoder & { cells: RowCells; rules: Rules; firstToken: number },
): Promise<RowDetail> {
  return describeRow(await openTokenizer(input.tokenizer), input.text, input.rules, input.cells, input.firstToken);
}

export async function nameTokens({
  tokenizer,
  texts,
}: {
  tokenizer: TokenizerSource;
  texts: TokenTexts;
}): Promise<NamedTokens> {
  return findNamedTokens(await openTokenizer(tokenizer), texts);
}

export async function spell({
  tokenizer: source,
  ids,
}: {
  tokenizer: TokenizerSource;
  ids: number[];
}): Promise<Map<number, string>> {
  const tokenizer = await openTokenizer(source);
  return new Map(ids.map((id) => [id, spellToken(tokenizer, id)]));
}
