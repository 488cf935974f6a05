import { allocate } from './memory';

/** A set of hashes, as one bit for each value of their high bits. It can give a false yes, but never a false no. */
@final
export class HashFilter {
  private bits: i32;
  private shift: u64;

  constructor(hashBits: i32) {
    this.bits = allocate(1 << (hashBits - 3));
    this.shift = u64(64 - hashBits);
  }

  add(hash: u64): void {
    const bit = i32(hash >> this.shift);
    store<u8>(this.bits + (bit >> 3), i32(load<u8>(this.bits + (bit >> 3))) | (1 << (bit & 7)));
  }

  @inline mayHave(hash: u64): bool {
    const bit = i32(hash >> this.shift);
    return ((i32(load<u8>(this.bits + (bit >> 3))) >> (bit & 7)) & 1) != 0;
  }
}
