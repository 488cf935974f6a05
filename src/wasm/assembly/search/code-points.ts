const LANES: i32 = 16;
/** As a signed byte, each UTF-8 continuation byte is at most this. */
const LAST_CONTINUATION: i8 = -65;

/** Writes the length in code points of each text to `lengths`, as i32. It reads up to 16 bytes past the last text. */
export function countCodePoints(text: usize, offsets: usize, textCount: i32, lengths: usize): void {
  const continuation = i8x16.splat(LAST_CONTINUATION);
  for (let index = 0; index < textCount; index++) {
    const slot = <usize>index * sizeof<i32>();
    const end = load<i32>(offsets + slot, sizeof<i32>());
    let length = 0;
    for (let at = load<i32>(offsets + slot); at < end; at += LANES) {
      const starts = i8x16.bitmask(i8x16.gt_s(v128.load(text + at), continuation));
      length += popcnt(starts & ((1 << min(LANES, end - at)) - 1));
    }
    store<i32>(lengths + slot, length);
  }
}
