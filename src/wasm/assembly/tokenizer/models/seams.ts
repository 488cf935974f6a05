import { HashFilter } from '../../core/hash-filter';
import { List } from '../../core/list';
import { Bytes } from '../../core/memory';
import { FIRST_LEAD_OF_THREE, Utf8 } from '../../core/utf8';

/** How many bytes on each side of a seam are kept: one character of Chinese, Japanese, Korean or Thai. */
const SIDE_BYTES = 3;
const BYTE_PAIRS = 1 << 16;
const FILTER_BITS = 20;
const MASK_BITS = 64;
/** As many places as a vector has shapes for. */
const VECTOR_PLACES = 8;

/**
 * The places where some merge joins two tokens, by the bytes around them. Anywhere else, a word can be cut into parts
 * that give the same ids one by one, and that repeat far more than a line of Gemma's or a sentence of Chinese does.
 */
@final
export class Seams {
  /** By the two bytes that meet, read as one little-endian number: a bit for each shape that such a seam has. */
  private shapes: List<u16> = new List<u16>().reset(BYTE_PAIRS);
  /** Two bytes say little about two wide characters (of three bytes or more), so the seams before one are kept with their sides. */
  private wide: HashFilter = new HashFilter(FILTER_BITS);

  /** Notes that the bytes from `start` to `middle` can be joined to those from there to `end`. */
  add(start: i32, middle: i32, end: i32): void {
    const shape = (min(middle - start, SIDE_BYTES) - 1) * SIDE_BYTES + min(end - middle, SIDE_BYTES) - 1;
    const pair = i32(load<u16>(middle - 1));
    this.shapes.put(pair, u16(i32(this.shapes.at(pair)) | (1 << shape)));
    if (Utf8.byte(middle) >= FIRST_LEAD_OF_THREE) this.wide.add(Seams.hash(middle, shape));
  }

  /** Keeps cuts away from every continuation byte. */
  keepCharsWhole(): void {
    for (let pair = 0x80 << 8; pair < 0xc0 << 8; pair++) this.shapes.put(pair, 1);
  }

  /** Lists the start and the end of each part of the word. */
  cut(start: i32, end: i32, parts: List<i32>): void {
    parts.reset(2 * (end - start) + 2).put(0, start);
    let count = 1;
    for (let first = start + 1; first < end; first += MASK_BITS) {
      // A mask avoids both a branch that no processor could predict, and writes that later reads would wait for.
      for (let cuts = this.cutsFrom(first, min(end - first, MASK_BITS)); cuts != 0; cuts &= cuts - 1, count += 2) {
        parts.put(count, first + i32(ctz(cuts)));
        parts.put(count + 1, first + i32(ctz(cuts)));
      }
    }
    parts.put(count, end);
    parts.length = count + 1;
  }

  nextCut(from: i32, end: i32): i32 {
    let at = from;
    while (at < end && this.joins(at)) at++;
    return min(at, end);
  }

  /** A bit for each of `count` places that nothing joins. Those before a wide character get a closer look afterwards. */
  @inline private cutsFrom(first: i32, count: i32): u64 {
    const firstWide = i8x16.splat(i8(FIRST_LEAD_OF_THREE));
    let cuts: u64 = 0;
    let wide: u64 = 0;
    for (let done = 0; done < count; done += VECTOR_PLACES) {
      const shapes = this.shapesFrom(first + done);
      cuts |= u64(i16x8.bitmask(i16x8.eq(shapes, i16x8.splat(0)))) << u64(done);
      wide |= u64(i8x16.bitmask(i8x16.ge_u(v128.load64_zero(first + done), firstWide))) << u64(done);
    }
    const within = u64.MAX_VALUE >> u64(MASK_BITS - count);
    for (wide &= ~cuts & within; wide != 0; wide &= wide - 1) {
      cuts |= u64(!this.joins(first + i32(ctz(wide)))) << ctz(wide);
    }
    return cuts & within;
  }

  @inline private shapesFrom(at: i32): v128 {
    let shapes = v128.load16_splat(this.shapesAddress(at));
    shapes = v128.load16_lane(this.shapesAddress(at + 1), shapes, 1);
    shapes = v128.load16_lane(this.shapesAddress(at + 2), shapes, 2);
    shapes = v128.load16_lane(this.shapesAddress(at + 3), shapes, 3);
    shapes = v128.load16_lane(this.shapesAddress(at + 4), shapes, 4);
    shapes = v128.load16_lane(this.shapesAddress(at + 5), shapes, 5);
    shapes = v128.load16_lane(this.shapesAddress(at + 6), shapes, 6);
    return v128.load16_lane(this.shapesAddress(at + 7), shapes, 7);
  }

  @inline private shapesAddress(at: i32): i32 {
    return this.shapes.addressOf(i32(load<u16>(at - 1)));
  }

  @inline private joins(at: i32): bool {
    const pair = i32(load<u16>(at - 1));
    const shapes = i32(this.shapes.at(pair));
    return pair >> 8 < FIRST_LEAD_OF_THREE ? shapes != 0 : this.joinsWide(at, shapes);
  }

  /** A side may reach past the word. That can only find a seam too many. */
  @inline private joinsWide(at: i32, shapes: i32): bool {
    let found = 0;
    for (let rest = shapes; rest != 0; rest &= rest - 1) found |= i32(this.wide.mayHave(Seams.hash(at, ctz(rest))));
    return found != 0;
  }

  /** A shape gives the length of each side. */
  @inline private static hash(middle: i32, shape: i32): u64 {
    const leftBytes = i32(u32(shape) / SIDE_BYTES) + 1;
    const rightBytes = i32(u32(shape) % SIDE_BYTES) + 1;
    return Bytes.mix((Bytes.head(middle - leftBytes, leftBytes + rightBytes) << 8) | u64(shape));
  }
}
