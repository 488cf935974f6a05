// Text compresses to elements of a few bytes each, with literals and copies in no order that a CPU can predict. So the
// time goes on branches, not on bytes: a short element of either kind is one 16-byte move, chosen without a branch.

const VECTOR_BYTES: u32 = 16;
/** An element's kind, in the low two bits of its tag. Those of 1 and 2 are copies with an offset of that many bytes. */
const LITERAL: u32 = 0;
const SHORT_COPY: u32 = 1;
const FAR_COPY: u32 = 3;
/** A longer literal has its length in the 1 to 4 bytes after the tag. */
const MAX_TAG_LITERAL: u32 = 60;
/** By tag: the element's length in the low byte, and above it the high bits of a short copy's offset. */
const ELEMENTS = memory.data(256 * sizeof<u16>());

for (let tag: u32 = 0; tag < 256; tag++) {
  const element = (tag & 3) == SHORT_COPY ? (((tag >> 2) & 7) + 4) | ((tag >> 5) << 8) : (tag >> 2) + 1;
  store<u16>(ELEMENTS + tag * sizeof<u16>(), element);
}

/**
 * Decompresses a Snappy block that should give `length` bytes, and says whether it does. With `wanted` below `length`
 * it stops once it has that many.
 */
export function decodeSnappy(input: usize, inputEnd: usize, output: usize, length: u32, wanted: u32): bool {
  let declared: u32 = 0;
  for (let shift: u32 = 0; shift < 32; shift += 7) {
    const byte = <u32>load<u8>(input++);
    declared |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  if (declared != length) return false;

  const outputEnd = output + wanted;
  let at = output;
  while (<i32>(input < inputEnd) & <i32>(at < outputEnd)) {
    const tag = <u32>load<u8>(input);
    const following = load<u32>(input, 1);
    const kind = tag & 3;
    const element = <u32>load<u16>(ELEMENTS + tag * sizeof<u16>());
    let count = element & 0xff;
    let offset = (element & 0x700) | (following & ((1 << (kind << 3)) - 1));
    // All ones for a literal, and zero for a copy.
    const ifLiteral = <u32>((<i32>kind - 1) >> 31);
    // Negative where a copy overlaps itself or starts before the output, where the element is long, or the copy far.
    const unusual =
      (((offset - count) | (<u32>(at - output) - offset)) & ~ifLiteral) | (VECTOR_BYTES - count) | (2 - kind);

    if (<i32>unusual >= 0) {
      v128.store(at, v128.load(((input + 1) & ifLiteral) | ((at - offset) & ~ifLiteral)));
      input += 1 + kind + (((tag >> 2) + 1) & ifLiteral);
    } else if (kind == LITERAL) {
      input++;
      if (count > MAX_TAG_LITERAL) {
        const lengthBytes = count - MAX_TAG_LITERAL;
        count = (following & (u32.MAX_VALUE >> (32 - 8 * lengthBytes))) + 1;
        input += lengthBytes;
      }
      if (input > inputEnd || count - 1 >= <u32>(inputEnd - input)) return false;
      memory.copy(at, input, min(count, <u32>(outputEnd - at)));
      input += count;
    } else {
      if (kind == FAR_COPY) offset = following;
      if (offset - 1 >= <u32>(at - output)) return false;
      if (offset >= VECTOR_BYTES) {
        for (let done: u32 = 0; done < count; done += VECTOR_BYTES)
          v128.store(at + done, v128.load(at + done - offset));
      } else {
        for (let done: u32 = 0; done < count; done++) store<u8>(at + done, load<u8>(at + done - offset));
      }
      input += kind == FAR_COPY ? 5 : 1 + kind;
    }
    at += count;
  }
  return wanted < length ? at >= outputEnd && input <= inputEnd : at == outputEnd && input == inputEnd;
}
