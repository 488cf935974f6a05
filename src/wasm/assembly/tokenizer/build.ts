// How JavaScript assembles a tokenizer. It sees each object as an address; `wasm/tokenizer/exports.ts` has the types.
import { ModelFlag, PrependScheme, RegexOp, SplitBehavior } from '../../tokenizer/codes';
import { charClasses, CharSet } from '../core/chars';
import { List, Strings } from '../core/list';
import { NONE } from '../core/memory';
import { ABSENT } from '../core/pair-table';
import { Trie } from '../core/trie';
import { Utf8 } from '../core/utf8';
import { AddedTokens } from './added-tokens';
import { CharBpe } from './models/char-bpe';
import { ByteBpe } from './models/byte-bpe';
import { Merges } from './models/merges';
import { Model, ModelBasics, WordLevel } from './models/model';
import { SentencePieceBpe } from './models/sentencepiece-bpe';
import { Unigram } from './models/unigram';
import { Vocabulary } from './models/vocabulary';
import { WordPiece } from './models/wordpiece';
import { CharMap } from './normalizers/char-map';
import { Charsmap } from './normalizers/charsmap';
import { Prepend, Replace, SpellBytes, Strip } from './normalizers/edits';
import { NormalForm } from './normalizers/normal-form';
import { Precompiled } from './normalizers/precompiled';
import { SentencePieceNormalizer } from './normalizers/sentencepiece';
import { Chunks, Literal, Matcher } from './split/matcher';
import { Metaspace } from './split/metaspace';
import { Regex } from './split/regex';
import { KeepMatches, Split } from './split/split';
import { Step } from './step';

export { newCharTable } from '../core/chars';
export { checksum, heapEnd, reserveHeap } from '../core/memory';
export { newScanner } from './split/scanners';

/** Lists of every element type have the same fields, so these three serve them all. */
export function newList(length: i32, elementBytes: i32): List<u8> {
  const list = new List<u8>().reset(length * elementBytes);
  list.length = list.capacity = length;
  return list;
}

export function listData(list: List<u8>): i32 {
  return list.data;
}

export function listLength(list: List<u8>): i32 {
  return list.length;
}

export function charClassTable(): List<u16> {
  return charClasses;
}

export function newStrings(bytes: List<u8>, offsets: List<i32>): Strings {
  return new Strings(bytes, offsets);
}

export function characterCounts(strings: Strings, indices: List<i32>): List<u8> {
  const counts = new List<u8>().reset(indices.length);
  for (let at = 0; at < indices.length; at++) {
    const index = indices.at(at);
    const count = index == NONE ? 0 : Utf8.count(strings.start(index), strings.end(index));
    if (count <= i32(u8.MAX_VALUE)) counts.put(at, u8(count));
  }
  return counts;
}

export function stringBytes(strings: Strings): List<u8> {
  return strings.bytes;
}

export function stringOffsets(strings: Strings): List<i32> {
  return strings.offsets;
}

export function newCharSet(bits: List<u8>, hasRest: bool): CharSet {
  return new CharSet(bits, hasRest);
}

export function newLiteral(content: List<u8>): Matcher {
  return new Literal(content);
}

export function newChunks(charCount: i32): Matcher {
  return new Chunks(charCount);
}

export function newRegex(firstBytes: List<u8>): Regex {
  return new Regex(firstBytes);
}

export function addInstruction(regex: Regex, op: RegexOp, set: usize, min: i32, max: i32, target: i32): void {
  regex.add(op, set, min, max, target);
}

export function newKeepMatches(matcher: Matcher): Step {
  return new KeepMatches(matcher);
}

export function newSplit(matcher: Matcher, behavior: SplitBehavior, invert: bool): Step {
  return new Split(matcher, behavior, invert);
}

export function newMetaspace(marker: List<u8>, scheme: PrependScheme, cuts: bool): Step {
  return new Metaspace(marker, scheme, cuts);
}

export function newReplace(matcher: Matcher, content: List<u8>): Step {
  return new Replace(matcher, content);
}

export function newPrepend(content: List<u8>, unlessPresent: bool): Step {
  return new Prepend(content, unlessPresent);
}

export function newStrip(left: bool, right: bool): Step {
  return new Strip(left, right);
}

export function newSpellBytes(): Step {
  return new SpellBytes();
}

export function newCharMap(rules: List<u16>, replacements: Strings): Step {
  return new CharMap(rules, replacements);
}

export function newNormalForm(entries: List<u16>, numbers: List<u16>, parts: Strings, triples: List<i32>): Step {
  return new NormalForm(entries, numbers, parts, triples);
}

export function newCharsmap(units: List<u32>, replacements: List<u8>): Charsmap {
  return new Charsmap(units, replacements);
}

export function newPrecompiled(charsmap: Charsmap, graphemeProperties: List<u16>): Step {
  return new Precompiled(charsmap, graphemeProperties);
}

export function newSentencePieceNormalizer(
  charsmap: Charsmap,
  userDefined: Trie,
  marker: List<u8>,
  addsPrefix: bool,
  addsSuffix: bool,
  collapsesSpaces: bool,
): Step {
  return new SentencePieceNormalizer(charsmap, userDefined, marker, addsPrefix, addsSuffix, collapsesSpaces);
}

export function newAddedTokens(contents: Strings, ids: List<i32>, flags: List<i32>): AddedTokens {
  return new AddedTokens(contents, ids, flags);
}

export function newVocabulary(tokens: Strings, ids: List<i32>): Vocabulary {
  return new Vocabulary(tokens, ids);
}

export function repeatedId(vocabulary: Vocabulary): i32 {
  return vocabulary.repeatedId;
}

export function newTrie(keys: Strings, values: List<i32>): Trie {
  return new Trie(keys, values);
}

export function newModelBasics(vocabulary: Vocabulary, flags: i32, unknownId: i32, byteIds: List<i32>): ModelBasics {
  return new ModelBasics(vocabulary, flags, unknownId, byteIds);
}

export function newMerges(basics: ModelBasics): Merges {
  return new Merges(basics.vocabulary, basics.has(ModelFlag.RawBytes));
}

export function readMerges(merges: Merges, parts: Strings, prefixBytes: i32, standIns: List<bool>): i32 {
  return merges.readPairs(parts, prefixBytes, standIns);
}

export function deriveMerges(merges: Merges, ranksById: List<i32>): void {
  merges.derivePairs(ranksById);
}

export function mergeRank(merges: Merges, left: i32, right: i32): i32 {
  const rank = merges.ranks.get(left, right);
  return rank == ABSENT ? NONE : rank;
}

export function mergeResult(merges: Merges, left: i32, right: i32): i32 {
  return merges.find(left, right);
}

export function newBpe(basics: ModelBasics, merges: Merges, prefix: List<u8>, suffix: List<u8>): Model {
  if (basics.has(ModelFlag.RawBytes)) return new ByteBpe(basics, merges);
  return new CharBpe(basics, merges, prefix, suffix);
}

export function newSentencePieceBpe(
  basics: ModelBasics,
  merges: Merges,
  userDefined: Trie,
  userDefinedBytes: List<u8>,
  pieceCount: i32,
): Model {
  const model = new SentencePieceBpe(basics, merges, userDefined, pieceCount);
  model.protect(userDefinedBytes);
  return model;
}

export function newWordPiece(basics: ModelBasics, prefix: List<u8>, maxWordChars: i32): Model {
  return new WordPiece(basics, prefix, maxWordChars);
}

export function newUnigram(basics: ModelBasics, scores: List<f64>, unknownScore: f64): Model {
  return new Unigram(basics, scores, unknownScore);
}

export function newWordLevel(basics: ModelBasics): Model {
  return new WordLevel(basics);
}
