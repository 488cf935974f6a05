import { allocate, VECTOR_BYTES } from './memory';

/**
 * A set of byte values that searches 16 bytes at a time. It is a 16 by 16 bit matrix in two vectors: a byte's low nibble
 * picks the lane, its top bit the vector, and the three bits between them the bit.
 */
@final
export class ByteSet {
  private matrix: i32 = allocate(2 * VECTOR_BYTES);

  add(byte: i32): void {
    const lane = this.matrix + (byte >> 7) * VECTOR_BYTES + (byte & 15);
    store<u8>(lane, i32(load<u8>(lane)) | (1 << ((byte >> 4) & 7)));
  }

  /** The address of the first member in the range, or `end`. */
  @inline find(start: i32, end: i32): i32 {
    const ascii = v128.load(this.matrix);
    const high = v128.load(this.matrix, VECTOR_BYTES);
    const bits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
    let at = start;
    for (; at < end; at += VECTOR_BYTES) {
      const bytes = v128.load(at);
      // A swizzle gives zero for an index with its top bit set, which leaves each byte to one of the two vectors.
      const lane = v128.and(bytes, i8x16.splat(i8(0x8f)));
      const rows = v128.or(i8x16.swizzle(ascii, lane), i8x16.swizzle(high, v128.xor(lane, i8x16.splat(-128))));
      const bit = i8x16.swizzle(bits, i8x16.shr_u(bytes, 4));
      const found = i8x16.bitmask(i8x16.eq(v128.and(rows, bit), bit));
      if (found != 0) {
        at += ctz(found);
        break;
      }
    }
    return min(at, end);
  }
}
