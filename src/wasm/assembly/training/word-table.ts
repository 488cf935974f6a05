// Counts words. The time goes into one cache miss a word, so a slot holds the count and, nearly always, the whole word.
import {
  allocate,
  allocateInput,
  allocateUnzeroed,
  newVector,
  OVERREAD_BYTES,
  Records,
  recycle,
  Vector,
} from './memory';
import { setWords } from './words';

@unmanaged
class Slot {
  /** A short word, padded with zeros, with its length in the last byte; or a long word's hash and `LONG_WORD`. */
  key: v128;
  /** 0 marks an empty slot. */
  count: f64;
  longWord: usize;
  length: u32;
}

@unmanaged
class Span {
  start: u32;
  end: u32;
}

const LENGTH_LANE: u8 = 15;
const MAX_INLINE_BYTES: u32 = 15;
const LONG_WORD: u8 = 0xff;
const FIRST_SLOT_COUNT: u32 = 1 << 10;
const MAX_LOAD = 0.7;
const MULTIPLIER_A: u64 = 0x9e3779b97f4a7c15;
const MULTIPLIER_B: u64 = 0xc2b2ae3d27d4eb4f;
const GROUP_SIZE: u32 = 64;
/** A result that is stored cannot be optimized away. */
const TOUCHED_SINK = memory.data(sizeof<u32>());

const groupKeys = changetype<Vector<v128>>(memory.data(GROUP_SIZE * sizeof<v128>()));
let slots = changetype<Records<Slot>>(0);
let slotCount: u32 = 0;
let usedCount: u32 = 0;
let maxUsedCount: u32 = 0;
let distinctBytes: u64 = 0;
let input: usize = 0;
let inputBytes: f64 = 0;

/** Where JavaScript writes the next batch. */
export function reserveInput(byteCount: f64): usize {
  if (input == 0 || byteCount > inputBytes) {
    inputBytes = max(byteCount, inputBytes * 2);
    input = allocateInput(inputBytes);
  }
  return input;
}

function mix(state: u64, bits: u64): u64 {
  const product = (state ^ bits) * MULTIPLIER_B;
  return product ^ (product >> 32);
}

function firstSlot(key: v128): u32 {
  const hash = mix(i64x2.extract_lane(key, 0) * MULTIPLIER_A, i64x2.extract_lane(key, 1));
  return u32((hash * MULTIPLIER_A) >> 32) & (slotCount - 1);
}

function shortKey(word: usize, length: u32): v128 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const bytes = v128.and(v128.load(word), i8x16.lt_s(lanes, i8x16.splat(i8(length))));
  return i8x16.replace_lane(bytes, LENGTH_LANE, i8(length));
}

function longKey(word: usize, length: u32): v128 {
  const lastChunk = word + length - sizeof<u64>();
  let hash = mix(length, load<u64>(lastChunk));
  for (let chunk = word; chunk < lastChunk; chunk += sizeof<u64>()) hash = mix(hash, load<u64>(chunk));
  return i8x16.replace_lane(i64x2.replace_lane(i64x2.splat(length), 0, hash), LENGTH_LANE, LONG_WORD);
}

function grow(): void {
  const old = slots;
  const oldCount = slotCount;
  slotCount = max(FIRST_SLOT_COUNT, oldCount * 2);
  maxUsedCount = u32(f64(slotCount) * MAX_LOAD);
  // Aligned, so that no slot straddles two cache lines.
  slots = changetype<Records<Slot>>(allocate(u64(slotCount) * offsetof<Slot>(), offsetof<Slot>()));
  for (let oldIndex: u32 = 0; oldIndex < oldCount; oldIndex++) {
    const slot = old.at(oldIndex);
    if (slot.count == 0) continue;
    let index = firstSlot(slot.key);
    while (slots.at(index).count != 0) index = (index + 1) & (slotCount - 1);
    memory.copy(changetype<usize>(slots.at(index)), changetype<usize>(slot), offsetof<Slot>());
  }
  recycle(changetype<usize>(old), u64(oldCount) * offsetof<Slot>());
}

function fill(slot: Slot, key: v128, word: usize, length: u32, count: f64): void {
  slot.key = key;
  slot.count = count;
  slot.length = length;
  if (length > MAX_INLINE_BYTES) {
    slot.longWord = allocateUnzeroed(length);
    memory.copy(slot.longWord, word, length);
  }
  distinctBytes += length;
  if (++usedCount > maxUsedCount) grow();
}

function keyOf(word: usize, length: u32): v128 {
  return length > MAX_INLINE_BYTES ? longKey(word, length) : shortKey(word, length);
}

function addWord(key: v128, word: usize, length: u32, count: f64): void {
  for (let index = firstSlot(key); ; index = (index + 1) & (slotCount - 1)) {
    const slot = slots.at(index);
    const hasKey = !v128.any_true(v128.xor(slot.key, key));
    if (hasKey && (length <= MAX_INLINE_BYTES || memory.compare(slot.longWord, word, length) == 0)) {
      slot.count += count;
      return;
    }
    if (slot.count == 0) {
      fill(slot, key, word, length, count);
      return;
    }
  }
}

/** WASM cannot prefetch, so a first loop reads each word's slot. Nothing waits on those reads, and their misses overlap. */
function addGroup(text: usize, spans: Records<Span>, first: u32, end: u32): void {
  let touched: u32 = 0;
  for (let index = first; index < end; index++) {
    const span = spans.at(index);
    const key = keyOf(text + span.start, span.end - span.start);
    groupKeys[index - first] = key;
    touched |= slots.at(firstSlot(key)).length;
  }
  store<u32>(TOUCHED_SINK, touched);
  for (let index = first; index < end; index++) {
    const span = spans.at(index);
    if (span.end > span.start) addWord(groupKeys[index - first], text + span.start, span.end - span.start, 1);
  }
}

/** Counts the words `spans[first, end)` of `text`. With `markLast`, the last one is counted with a NUL after it. */
export function addSpans(text: usize, spans: Records<Span>, first: u32, end: u32, markLast: bool): void {
  if (slotCount == 0) grow();
  if (first == end) return;
  const last = spans.at(end - 1);
  const markAddress = text + last.end;
  const byteAfter = load<u8>(markAddress);
  if (markLast) {
    store<u8>(markAddress, 0);
    last.end++;
  }
  for (let start = first; start < end; start += GROUP_SIZE) addGroup(text, spans, start, min(start + GROUP_SIZE, end));
  store<u8>(markAddress, byteAfter);
}

/** Adds what another table listed. */
export function addCounts(bytes: usize, offsets: Vector<u32>, counts: Vector<f64>, wordCount: u32): void {
  // They come in the order of their slots, and would pile up into one long run in a table too small for them.
  while (usedCount + wordCount >= maxUsedCount) grow();
  for (let index: u32 = 0; index < wordCount; index++) {
    const word = bytes + offsets[index];
    const length = offsets[index + 1] - offsets[index];
    addWord(keyOf(word, length), word, length, counts[index]);
  }
}

/** Makes the table's words the current word list. */
export function listWords(): void {
  const bytes = allocateUnzeroed(distinctBytes + OVERREAD_BYTES);
  const offsets = newVector<u32>(usedCount + 1);
  const counts = newVector<f64>(usedCount);
  let wordIndex: u32 = 0;
  for (let index: u32 = 0; index < slotCount; index++) {
    const slot = slots.at(index);
    if (slot.count == 0) continue;
    const target = bytes + offsets[wordIndex];
    if (slot.length > MAX_INLINE_BYTES) memory.copy(target, slot.longWord, slot.length);
    else v128.store(target, slot.key);
    counts[wordIndex] = slot.count;
    offsets[wordIndex + 1] = offsets[wordIndex] + slot.length;
    wordIndex++;
  }
  setWords(bytes, offsets, counts, usedCount);
}
