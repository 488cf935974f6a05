// Four words go through each step at once, and the steps are two short loops, so that many reads of the table overlap.
import { List, Records } from '../core/list';
import { VECTOR_BYTES } from '../core/memory';
import { SPAN_BYTES } from './word-keys';
import { Key, KEY_BYTES, Slot } from './word-slot';

/** 512 kB, which a core's own cache holds. */
const TABLE_BYTES = KEY_BYTES << 15;
/** As many as a mask has bits. */
const GROUP_WORDS = 64;
const LANES = 4;
const LANE_BYTES = 4;
/** A slot's tag is the highest byte of its last lane. */
const TAG_SHIFT = 24;

/** A vector for each of a key's first three lanes. They are read from memory, since V8 builds constants anew in a loop. */
// prettier-ignore
const FACTORS = i32(memory.data<u32>([
  0x6e3779b1, 0x6e3779b1, 0x6e3779b1, 0x6e3779b1,
  0x45eb4a77, 0x45eb4a77, 0x45eb4a77, 0x45eb4a77,
  0x52b32e3d, 0x52b32e3d, 0x52b32e3d, 0x52b32e3d,
], VECTOR_BYTES));

/** Each gives the same lane of four vectors. The compiler shares the steps that they have in common. */
class Lane {
  @inline static first(a: v128, b: v128, c: v128, d: v128): v128 {
    return v128.shuffle<i64>(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 0, 4, 1, 5), 0, 2);
  }

  @inline static second(a: v128, b: v128, c: v128, d: v128): v128 {
    return v128.shuffle<i64>(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 0, 4, 1, 5), 1, 3);
  }

  @inline static third(a: v128, b: v128, c: v128, d: v128): v128 {
    return v128.shuffle<i64>(v128.shuffle<i32>(a, b, 2, 6, 3, 7), v128.shuffle<i32>(c, d, 2, 6, 3, 7), 0, 2);
  }

  @inline static last(a: v128, b: v128, c: v128, d: v128): v128 {
    return v128.shuffle<i64>(v128.shuffle<i32>(a, b, 2, 6, 3, 7), v128.shuffle<i32>(c, d, 2, 6, 3, 7), 1, 3);
  }
}

/**
 * The counts of the short, unwatched words that were met last. In the word cache even the commonest words each lie on a
 * page of their own, and finding that page takes longer than all the rest of counting a word.
 */
@final
export class HotWords {
  private slots: i32 = changetype<i32>(new Records<Slot>().ensure(TABLE_BYTES / KEY_BYTES).at(0));
  // Of a group's words: their keys, and the addresses of their slots.
  private keys: i32 = new List<v128>().reset(GROUP_WORDS).data;
  private places: i32 = new List<i32>().reset(GROUP_WORDS).data;

  clear(): void {
    memory.fill(this.slots, 0, TABLE_BYTES);
  }

  /**
   * Counts the ids of the words that are here, and lists the spans of the others. Those are first noted in a mask: many
   * processors hold back every read until they know where each earlier write goes.
   */
  count(spans: List<i32>, others: List<i32>): i32 {
    const spansEnd = spans.end;
    const keys = this.keys;
    const places = this.places;
    // Empty words fill up the last four.
    v128.store(spansEnd, i32x4.splat(0));
    v128.store(spansEnd, i32x4.splat(0), VECTOR_BYTES);
    let other = others.reset(spans.length).data;
    let totals = i32x4.splat(0);
    for (let first = spans.data; first < spansEnd; first += GROUP_WORDS * SPAN_BYTES) {
      const wordCount = min((spansEnd - first) >> ctz(SPAN_BYTES), GROUP_WORDS);
      this.locate(first, wordCount);
      let missing: u64 = 0;
      // Backwards, so that the first word ends in the lowest bit.
      for (let word = (wordCount - 1) & -LANES; word >= 0; word -= LANES) {
        const counts = HotWords.countsOf(keys + word * KEY_BYTES, places + word * LANE_BYTES);
        totals = i32x4.add(totals, counts);
        missing = (missing << LANES) | u64(u32(i32x4.bitmask(i32x4.eq(counts, i32x4.splat(0)))));
      }
      missing &= u64.MAX_VALUE >> u64(GROUP_WORDS - wordCount);
      for (; missing != 0; missing &= missing - 1, other += SPAN_BYTES) {
        store<u64>(other, load<u64>(first + i32(ctz(missing)) * SPAN_BYTES));
      }
    }
    others.length = (other - others.data) >> alignof<i32>();
    totals = i32x4.add(totals, v128.shuffle<i64>(totals, totals, 1, 0));
    return i32x4.extract_lane(totals, 0) + i32x4.extract_lane(totals, 1);
  }

  /** Copies a short word's slot over whichever word had its place. */
  @inline keep(slot: Slot): void {
    const key = v128.load(changetype<i32>(slot));
    v128.store(i32x4.extract_lane(HotWords.placesOf(i32x4.splat(this.slots), key, key, key, key), 0), key);
  }

  @inline private locate(first: i32, wordCount: i32): void {
    const slots = i32x4.splat(this.slots);
    const end = first + wordCount * SPAN_BYTES;
    let key = this.keys;
    let place = this.places;
    for (let span = first; span < end; span += LANES * SPAN_BYTES, key += LANES * KEY_BYTES, place += VECTOR_BYTES) {
      const a = HotWords.keyOf(span, 0);
      const b = HotWords.keyOf(span, 1);
      const c = HotWords.keyOf(span, 2);
      const d = HotWords.keyOf(span, 3);
      v128.store(key, a);
      v128.store(key, b, KEY_BYTES);
      v128.store(key, c, 2 * KEY_BYTES);
      v128.store(key, d, 3 * KEY_BYTES);
      v128.store(place, HotWords.placesOf(slots, a, b, c, d));
    }
  }

  @inline private static keyOf(spans: i32, word: i32): v128 {
    const start = load<i32>(spans + word * SPAN_BYTES);
    return Key.whole(start, Key.mask(load<i32>(spans + word * SPAN_BYTES, SPAN_BYTES / 2) - start));
  }

  /** The addresses of four keys' slots. The lowest bits of a sum of products depend on few bits of the key. */
  @inline private static placesOf(slots: v128, a: v128, b: v128, c: v128, d: v128): v128 {
    const first = i32x4.dot_i16x8_s(Lane.first(a, b, c, d), v128.load(FACTORS));
    const second = i32x4.dot_i16x8_s(Lane.second(a, b, c, d), v128.load(FACTORS, VECTOR_BYTES));
    const third = i32x4.dot_i16x8_s(Lane.third(a, b, c, d), v128.load(FACTORS, 2 * VECTOR_BYTES));
    const hashes = i32x4.shr_u(i32x4.add(i32x4.add(first, second), third), ctz(KEY_BYTES));
    return i32x4.add(slots, v128.and(hashes, i32x4.splat(TABLE_BYTES - KEY_BYTES)));
  }

  /** Of four words. It is 0 where a slot has another key. */
  @inline private static countsOf(keys: i32, places: i32): v128 {
    const a = v128.xor(v128.load(keys), v128.load(load<i32>(places)));
    const b = v128.xor(v128.load(keys, KEY_BYTES), v128.load(load<i32>(places, LANE_BYTES)));
    const c = v128.xor(v128.load(keys, 2 * KEY_BYTES), v128.load(load<i32>(places, 2 * LANE_BYTES)));
    const d = v128.xor(v128.load(keys, 3 * KEY_BYTES), v128.load(load<i32>(places, 3 * LANE_BYTES)));
    const last = Lane.last(a, b, c, d);
    const front = v128.or(Lane.first(a, b, c, d), Lane.second(a, b, c, d));
    const differences = v128.or(front, v128.or(Lane.third(a, b, c, d), i32x4.shl(last, 32 - TAG_SHIFT)));
    return v128.and(i32x4.shr_u(last, TAG_SHIFT), i32x4.eq(differences, i32x4.splat(0)));
  }
}
