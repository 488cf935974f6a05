// The instance's one tokenizer, and the calls that run it. JavaScript writes texts into the input, calls, and reads
// the lists that `output` names.
import { ModelFlag, Output } from '../../tokenizer/codes';
import { List } from '../core/list';
import { NONE } from '../core/memory';
import { Utf8 } from '../core/utf8';
import { isUtf8 } from '../core/utf8-check';
import { AddedTokens } from './added-tokens';
import { Counter } from './counter';
import { IdEncoder, OffsetEncoder } from './encoder';
import { Model, tokens } from './models/model';
import { Vocabulary } from './models/vocabulary';
import { Pipeline } from './pipeline';
import { RepeatFinder } from './repeat-finder';
import { Matcher } from './split/matcher';
import { Rewriter, Sink, Step } from './step';
import { Text } from './text';
import { watched } from './token-set';
import { WordCollector } from './word-collector';

/** A scan's batches are up to about this large. Room that is never written takes no memory. */
const BATCH_BYTES = 1 << 24;

const pipeline = new Pipeline();
const input = new Text();
/** Where each text starts in the input, and where the last one ends. */
const inputOffsets = new List<i32>();
const starts = new List<i32>();
const collector = new WordCollector();
const repeats = new RepeatFinder();

/** Fields and not variables, so that an image of the memory has them. */
class Loaded {
  model: Model | null = null;
  idEncoder: IdEncoder | null = null;
  offsetEncoder: OffsetEncoder | null = null;
  counter: Counter | null = null;
}
const loaded = new Loaded();

export function addNormalizer(step: Rewriter): void {
  pipeline.normalizers.push(step);
}

export function addPreTokenizer(step: Step): void {
  pipeline.addPreTokenizer(step);
}

export function requireOrigins(): void {
  pipeline.needsOrigins = true;
}

export function setAddedTokens(addedTokens: AddedTokens, normalized: bool): void {
  if (normalized) pipeline.normalizedTokens = addedTokens;
  else pipeline.rawTokens = addedTokens;
}

export function setModel(model: Model): void {
  loaded.model = model;
  loaded.idEncoder = new IdEncoder(model);
  loaded.offsetEncoder = new OffsetEncoder(model);
  loaded.counter = new Counter(loaded.idEncoder!, model);
}

export function allowCache(byteCount: i32): void {
  loaded.idEncoder!.cache.allow(byteCount);
}

export function watch(ids: List<i32>): void {
  watched.clear();
  for (let index = 0; index < ids.length; index++) watched.add(ids.at(index));
  loaded.counter!.retag();
}

export function inputBytes(byteLength: i32): List<u8> {
  if (byteLength > BATCH_BYTES / 16) input.bytes.reset(0).reserve(BATCH_BYTES);
  return input.bytes.reset(byteLength);
}

export function inputBounds(textCount: i32): List<i32> {
  return inputOffsets.reset(textCount + 1);
}

function textStart(index: i32): i32 {
  return input.bytes.data + inputOffsets.at(index) - inputOffsets.at(0);
}

export function inputIsValid(): bool {
  const bytes = input.bytes;
  for (let index = 1; index < inputOffsets.length; index++) {
    if (textStart(index) < bytes.end && Utf8.isContinuation(textStart(index))) return false;
  }
  return isUtf8(bytes.data, bytes.end);
}

function runText(index: i32, withOffsets: bool, sink: Sink): void {
  input.tracked = withOffsets || pipeline.needsOrigins;
  if (input.tracked) input.trackAsInput(textStart(index), textStart(index + 1));
  pipeline.run(input, textStart(index), textStart(index + 1), sink);
}

export function encode(withOffsets: bool): void {
  const basics = loaded.model!.basics;
  const sink: Sink = withOffsets ? loaded.offsetEncoder! : loaded.idEncoder!;
  tokens.clear(withOffsets);
  starts.reset(0).push(0);
  for (let index = 0; index < inputOffsets.length - 1; index++) {
    runText(index, withOffsets, sink);
    if (basics.has(ModelFlag.SentencePiece)) tokens.fuseRuns(basics.unknownId, starts.at(index));
    starts.push(tokens.ids.length);
  }
}

/** A text that the input has had before, as the entries of a dictionary are, is counted once. */
export function count(): void {
  const counter = loaded.counter!;
  counter.begin();
  repeats.begin(inputOffsets.length - 1);
  for (let index = 0; index < inputOffsets.length - 1; index++) {
    const earlier = repeats.find(index, textStart(index), textStart(index + 1));
    if (earlier == NONE) runText(index, false, counter);
    else counter.repeat(earlier);
    counter.endText();
  }
}

export function splitWords(): void {
  collector.begin(pipeline.rawTokens || pipeline.normalizedTokens ? null : input);
  starts.reset(0).push(0);
  for (let index = 0; index < inputOffsets.length - 1; index++) {
    runText(index, false, collector);
    starts.push(collector.spans.length / 2);
  }
}

/** Leaves the whole input, normalized, as the bytes of the words. */
export function normalize(): void {
  collector.begin(null);
  input.tracked = false;
  if (input.bytes.length > 0) collector.words(pipeline.normalize(input, input.bytes.data, input.bytes.end));
}

/** Leaves the matches in the whole input as the spans of the words. */
export function findMatches(matcher: Matcher): void {
  const spans = collector.spans.reset(0);
  const bytes = input.bytes;
  for (let from = bytes.data; from < bytes.end;) from = matcher.findSome(bytes.data, from, bytes.end, spans);
  for (let index = 0; index < spans.length; index++) spans.put(index, spans.at(index) - input.bytes.data);
}

/** Leaves as the ids that of the token which each text spells, or -1. */
export function findTokens(vocabulary: Vocabulary): void {
  tokens.clear(false);
  for (let index = 0; index < inputOffsets.length - 1; index++) {
    tokens.ids.push(vocabulary.find(textStart(index), textStart(index + 1)));
  }
}

export function output(which: Output): usize {
  if (which == Output.Ids) return changetype<usize>(tokens.ids);
  if (which == Output.Starts) return changetype<usize>(starts);
  if (which == Output.Offsets) return changetype<usize>(tokens.spans);
  if (which == Output.Counts) return changetype<usize>(loaded.counter!.counts);
  if (which == Output.Sightings) return changetype<usize>(loaded.counter!.sightings);
  if (which == Output.SightingStarts) return changetype<usize>(loaded.counter!.sightingStarts);
  if (which == Output.WordBytes) return changetype<usize>(collector.bytes);
  return changetype<usize>(which == Output.WordSpans ? collector.spans : collector.addedWords);
}
