/** Reads `count` values of Parquet's mix of repeated and bit-packed runs into 32-bit integers, if they are all there. */
export function decodeHybrid(input: usize, inputEnd: usize, bitWidth: u32, output: usize, count: u32): bool {
  if (bitWidth > 32) return false;
  const mask = ((<u64>1) << bitWidth) - 1;
  while (count > 0) {
    let header: u32 = 0;
    for (let shift: u32 = 0; ; shift += 7) {
      if (input >= inputEnd || shift > 28) return false;
      const byte = <u32>load<u8>(input++);
      header |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    // A packed run's length is in groups of eight values.
    const isPacked = (header & 1) == 1;
    const taken = <u32>min<u64>(count, isPacked ? <u64>(header >> 1) * 8 : <u64>(header >> 1));
    const byteCount = ((isPacked ? <u64>taken : 1) * bitWidth + 7) >> 3;
    if (byteCount > <u64>(inputEnd - input)) return false;
    const bitStep: u64 = isPacked ? bitWidth : 0;
    for (let index: u32 = 0, bit: u64 = 0; index < taken; index++, bit += bitStep) {
      store<u32>(output, <u32>((load<u64>(input + <usize>(bit >> 3)) >> (bit & 7)) & mask));
      output += sizeof<u32>();
    }
    input += <usize>byteCount;
    count -= taken;
  }
  return true;
}
