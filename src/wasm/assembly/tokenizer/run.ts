// The instance's one tokenizer, and the calls that run it. JavaScript writes texts into the input, calls, and reads
// the lists that `output` names.
import { ModelFlag, Output } from '../../tokenizer/codes';
import { List } from '../core/list';
import { Utf8 } from '../core/utf8';
import { AddedTokens } from './added-tokens';
import { IdEncoder, OffsetEncoder } from './encoder';
import { Model, tokens } from './models/model';
import { Vocabulary } from './models/vocabulary';
import { Pipeline } from './pipeline';
import { Matcher } from './split/matcher';
import { Sink, Step } from './step';
import { Text } from './text';
import { WordCollector } from './word-collector';

const pipeline = new Pipeline();
const input = new Text();
/** Where each text starts in the input, and where the last one ends. */
const inputOffsets = new List<i32>();
const starts = new List<i32>();
const collector = new WordCollector();
let model: Model | null = null;
let idEncoder: IdEncoder | null = null;
let offsetEncoder: OffsetEncoder | null = null;

export function addNormalizer(step: Step): void {
  pipeline.normalizers.push(step);
}

export function addPreTokenizer(step: Step): void {
  pipeline.preTokenizers.push(step);
}

export function requireOrigins(): void {
  pipeline.needsOrigins = true;
}

export function setAddedTokens(addedTokens: AddedTokens, normalized: bool): void {
  if (normalized) pipeline.normalizedTokens = addedTokens;
  else pipeline.rawTokens = addedTokens;
}

export function setModel(chosen: Model): void {
  model = chosen;
  idEncoder = new IdEncoder(chosen);
  offsetEncoder = new OffsetEncoder(chosen);
}

export function inputBytes(byteLength: i32): List<u8> {
  return input.bytes.reset(byteLength);
}

export function inputBounds(textCount: i32): List<i32> {
  return inputOffsets.reset(textCount + 1);
}

function textStart(index: i32): i32 {
  return input.bytes.data + inputOffsets.at(index) - inputOffsets.at(0);
}

export function inputIsValid(): bool {
  for (let index = 1; index < inputOffsets.length; index++) {
    if (!Utf8.isValid(textStart(index - 1), textStart(index))) return false;
  }
  return true;
}

function runText(index: i32, withOffsets: bool, sink: Sink): void {
  input.tracked = withOffsets || pipeline.needsOrigins;
  if (input.tracked) input.trackAsInput(textStart(index), textStart(index + 1));
  pipeline.run(input, textStart(index), textStart(index + 1), sink);
}

export function encode(withOffsets: bool): void {
  const basics = model!.basics;
  const sink: Sink = withOffsets ? offsetEncoder! : idEncoder!;
  tokens.clear(withOffsets);
  starts.reset(0).push(0);
  for (let index = 0; index < inputOffsets.length - 1; index++) {
    runText(index, withOffsets, sink);
    if (basics.has(ModelFlag.SentencePiece)) tokens.fuseRuns(basics.unknownId, starts.at(index));
    starts.push(tokens.ids.length);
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
  if (input.bytes.length > 0) matcher.findAll(input.bytes.data, input.bytes.end, spans);
  for (let index = 0; index < spans.length; index++) spans.put(index, spans.at(index) - input.bytes.data);
}

/** The id of the token that the input spells, or -1. */
export function findToken(vocabulary: Vocabulary): i32 {
  return vocabulary.find(input.bytes.data, input.bytes.end);
}

export function output(which: Output): usize {
  if (which == Output.Ids) return changetype<usize>(tokens.ids);
  if (which == Output.Starts) return changetype<usize>(starts);
  if (which == Output.Offsets) return changetype<usize>(tokens.spans);
  if (which == Output.WordBytes) return changetype<usize>(collector.bytes);
  return changetype<usize>(which == Output.WordSpans ? collector.spans : collector.addedWords);
}
