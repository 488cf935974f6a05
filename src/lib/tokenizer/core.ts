import { CharClass, Failure, Output } from '../../wasm/tokenizer/codes';
import { TokenizerCore } from '../../wasm/tokenizer/core';
import { NONE, type Vocabulary } from '../../wasm/tokenizer/exports';
import { AppError } from '../errors';
import { decodeUtf8, encodeUtf8, type TextBatch, textBytesAt, textCount, toTextBatch } from '../bytes/text-batch';
import { addFlags, charsOf, componentChars, escapeChars, propertyChars } from './char-ranges';

let charClasses: Uint16Array | undefined;

function fillCharClasses(table: Uint16Array): void {
  if (charClasses) return table.set(charClasses);
  addFlags(table, propertyChars('L'), CharClass.Letter);
  addFlags(table, propertyChars('N'), CharClass.Number);
  addFlags(table, propertyChars('M'), CharClass.Mark);
  addFlags(table, propertyChars('Lu', 'Lt', 'Lm', 'Lo', 'M'), CharClass.NotLower);
  addFlags(table, propertyChars('Ll', 'Lm', 'Lo', 'M'), CharClass.NotUpper);
  addFlags(table, propertyChars('P', 'S'), CharClass.PunctuationOrSymbol);
  addFlags(table, escapeChars('space'), CharClass.Space);
  addFlags(table, charsOf('\r\n'), CharClass.Newline);
  addFlags(table, componentChars('word'), CharClass.Word);
  addFlags(table, componentChars('punctuation'), CharClass.BertPunctuation);
  charClasses = table.slice();
}

/** A core for an image to fill. Its errors name `subject`, and `unknownField` if an unknown token is missing. */
export function createEmptyCore(subject?: string, unknownField?: () => string): Promise<TokenizerCore> {
  return TokenizerCore.create((failure) => {
    if (failure === Failure.OutOfMemory) {
      const reason = 'Tokenizing this text takes more than the 2 GB of memory that a tokenizer may use.';
      throw new AppError({ subject, reason, advice: 'Split it into shorter texts.' });
    }
    const reason = 'The text needs the unknown token, and the vocabulary has none.';
    throw new AppError({
      subject,
      place: unknownField?.(),
      reason,
      advice: 'Add the token, or use another tokenizer.',
    });
  });
}

/** A core that knows Unicode, and has no stage yet. */
export async function createCore(subject?: string, unknownField?: () => string): Promise<TokenizerCore> {
  const core = await createEmptyCore(subject, unknownField);
  core.charTable(fillCharClasses, core.wasm.charClassTable());
  return core;
}

/** Bytes that are not UTF-8 count as U+FFFD, which is also how the page shows them. */
export function loadTexts(core: TokenizerCore, texts: TextBatch): void {
  if (core.setInput(texts.bytes, texts.offsets.length > 0 ? texts.offsets : [0])) return;
  const mended = toTextBatch(Array.from({ length: textCount(texts) }, (_, i) => decodeUtf8(textBytesAt(texts, i))));
  core.setInput(mended.bytes, mended.offsets);
}

/** Returns the text's bytes. */
export function loadText(core: TokenizerCore, text: string | Uint8Array): Uint8Array {
  const bytes = typeof text === 'string' ? encodeUtf8(text) : text;
  return core.setInput(bytes, [0, bytes.length]) ? bytes : loadText(core, decodeUtf8(bytes));
}

export function findTokens(core: TokenizerCore, vocabulary: Vocabulary, tokens: string[]): (number | undefined)[] {
  loadTexts(core, toTextBatch(tokens));
  core.wasm.findTokens(vocabulary);
  return Array.from(core.numbers(Output.Ids), (id) => ((id | 0) === NONE ? undefined : id));
}

export const findToken = (core: TokenizerCore, vocabulary: Vocabulary, token: string): number | undefined =>
  findTokens(core, vocabulary, [token])[0];

export function normalizeText(core: TokenizerCore, text: string): string {
  loadText(core, text);
  core.wasm.normalize();
  return decodeUtf8(core.wordBytes());
}

/** The words that the model receives, each written by `spell` unless it is an added token. */
export function splitText(core: TokenizerCore, text: string, spell: (word: Uint8Array) => string): string[] {
  loadText(core, text);
  core.wasm.splitWords();
  const [bytes, spans] = [core.wordBytes(), core.numbers(Output.WordSpans)];
  const added = new Set(core.numbers(Output.AddedWords));
  return Array.from({ length: spans.length / 2 }, (_, index) =>
    (added.has(index) ? decodeUtf8 : spell)(bytes.subarray(spans[2 * index], spans[2 * index + 1])),
  );
}
