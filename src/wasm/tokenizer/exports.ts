// The functions of `assembly/tokenizer/build.ts`, `sections.ts` and `run.ts`, as JavaScript sees them.
import type { Output, PrependScheme, RegexOp, Scanner, SplitBehavior } from './codes';

/** The address of an object in the module's memory. */
export type Handle<Kind extends string> = number & { readonly kind: Kind };

export type Bytes = Handle<'bytes'>;
export type Ints = Handle<'ints'>;
export type Floats = Handle<'floats'>;
export type CharTable = Handle<'char table'>;
export type Strings = Handle<'strings'>;
export type Matcher = Handle<'matcher'>;
export type Step = Handle<'step'>;
export type Vocabulary = Handle<'vocabulary'>;
export type Merges = Handle<'merges'>;
export type Model = Handle<'model'>;
export type ModelBasics = Handle<'model basics'>;
export type Trie = Handle<'trie'>;
export type Charsmap = Handle<'charsmap'>;
export type CharSet = Handle<'char set'>;
export type List = Bytes | Ints | Floats | CharTable;

/** Stands for an id or an index that does not exist. */
export const NONE = -1;

export interface TokenizerExports {
  memory: WebAssembly.Memory;
  heapEnd(): number;
  reserveHeap(end: number): void;
  checksum(sum: bigint, start: number, end: number): bigint;
  newList(length: number, elementBytes: number): List;
  listData(list: List): number;
  listLength(list: List): number;
  newCharTable(): CharTable;
  charClassTable(): CharTable;
  newStrings(bytes: Bytes, offsets: Ints): Strings;
  stringBytes(strings: Strings): Bytes;
  stringOffsets(strings: Strings): Ints;

  /** How many characters each of these strings has: 0 for an index that is `NONE`, or more than a byte can count. */
  characterCounts(strings: Strings, indices: Ints): Bytes;

  /** Each gives 0 to decline. */
  readVocabSection(file: Bytes, start: number): Strings | 0;
  readMergesSection(file: Bytes, start: number): Strings | 0;
  lastSectionIds(): Ints;
  lastSectionEnd(): number;

  newScanner(scanner: Scanner): Matcher;
  newLiteral(content: Bytes): Matcher;
  newChunks(charCount: number): Matcher;
  newCharSet(bits: Bytes, hasRest: boolean): CharSet;
  newRegex(firstBytes: Bytes): Matcher;
  addInstruction(regex: Matcher, op: RegexOp, set: CharSet | 0, min: number, max: number, target: number): void;

  newKeepMatches(matcher: Matcher): Step;
  newSplit(matcher: Matcher, behavior: SplitBehavior, invert: boolean): Step;
  newMetaspace(marker: Bytes, scheme: PrependScheme, cuts: boolean): Step;
  newReplace(matcher: Matcher, content: Bytes): Step;
  newPrepend(content: Bytes, unlessPresent: boolean): Step;
  newStrip(left: boolean, right: boolean): Step;
  newSpellBytes(): Step;
  newCharMap(rules: CharTable, replacements: Strings): Step;
  newNormalForm(entries: CharTable, numbers: CharTable, parts: Strings, triples: Ints): Step;
  newCharsmap(units: Ints, replacements: Bytes): Charsmap;
  newPrecompiled(charsmap: Charsmap, graphemeProperties: CharTable): Step;
  newSentencePieceNormalizer(
    charsmap: Charsmap,
    userDefined: Trie,
    marker: Bytes,
    addsPrefix: boolean,
    addsSuffix: boolean,
    collapsesSpaces: boolean,
  ): Step;
  newAddedTokens(contents: Strings, ids: Ints, flags: Ints): Handle<'added tokens'>;

  newVocabulary(tokens: Strings, ids: Ints): Vocabulary;
  repeatedId(vocabulary: Vocabulary): number;
  newTrie(keys: Strings, values: Ints): Trie;
  newModelBasics(vocabulary: Vocabulary, flags: number, unknownId: number, byteIds: Ints): ModelBasics;
  newMerges(basics: ModelBasics): Merges;
  /** The index of the first merge that the vocabulary cannot make, or `NONE`. */
  readMerges(merges: Merges, parts: Strings, prefixBytes: number, standIns: Bytes): number;
  deriveMerges(merges: Merges, ranksById: Ints): void;
  mergeRank(merges: Merges, left: number, right: number): number;
  mergeResult(merges: Merges, left: number, right: number): number;
  newBpe(basics: ModelBasics, merges: Merges, prefix: Bytes, suffix: Bytes): Model;
  newSentencePieceBpe(
    basics: ModelBasics,
    merges: Merges,
    userDefined: Trie,
    userDefinedBytes: Bytes,
    pieceCount: number,
  ): Model;
  newWordPiece(basics: ModelBasics, prefix: Bytes, maxWordChars: number): Model;
  newUnigram(basics: ModelBasics, scores: Floats, unknownScore: number): Model;
  newWordLevel(basics: ModelBasics): Model;

  addNormalizer(step: Step): void;
  addPreTokenizer(step: Step): void;
  requireOrigins(): void;
  setAddedTokens(addedTokens: Handle<'added tokens'>, normalized: boolean): void;
  setModel(model: Model): void;
  allowCache(byteCount: number): void;
  /** Says which ids `count` reports the places of. */
  watch(ids: Ints): void;

  inputBytes(byteLength: number): Bytes;
  inputBounds(textCount: number): Ints;
  inputIsValid(): number;
  encode(withOffsets: boolean): void;
  count(): void;
  splitWords(): void;
  normalize(): void;
  findMatches(matcher: Matcher): void;
  findTokens(vocabulary: Vocabulary): void;
  output(which: Output): List;
}
