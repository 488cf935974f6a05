// The time goes into rejecting positions, so that is done 16 at a time, across the ends of texts: three bytes of the
// needle, the probes, must each be one that some spelling of it has there. The few positions left are checked in full.
// Ignoring case only adds spellings, so it costs nothing more, in any script.

const LANES: i32 = 16;

/** `wasm/search.ts` writes these two layouts. */
@unmanaged
class Probe {
  /** A byte may be in the set if the entries for its low and its high four bits share a bit. */
  lowTable: v128;
  highTable: v128;
  byteOffset: i32;
}
const PROBE_BYTES: usize = 48;

@unmanaged
class Character {
  /** Four spellings in UTF-8, a 32-bit lane each, and the masks of the bytes that they fill. */
  spellings: v128;
  masks: v128;
}

function rejects(bytes: v128, lowTable: v128, highTable: v128): v128 {
  const low = i8x16.swizzle(lowTable, v128.and(bytes, i8x16.splat(0x0f)));
  const high = i8x16.swizzle(highTable, i8x16.shr_u(bytes, 4));
  return i8x16.eq(v128.and(low, high), i8x16.splat(0));
}

function matchesAt(at: usize, end: usize, characters: usize, characterCount: i32): bool {
  for (let index = 0; index < characterCount; index++) {
    const character = changetype<Character>(characters + <usize>index * offsetof<Character>());
    if (!v128.any_true(i32x4.eq(v128.and(v128.load32_splat(at), character.masks), character.spellings))) return false;
    // A lead byte starts with as many one bits as its character has bytes.
    at += max(1, clz(~((<i32>load<u8>(at)) << 24)));
    if (at > end) return false;
  }
  return true;
}

/** Sets the byte in `hits` of each text that holds the needle. It reads up to a needle and 16 bytes past the last. */
export function markMatches(
  text: usize,
  offsets: usize,
  textCount: i32,
  hits: usize,
  probes: usize,
  characters: usize,
  characterCount: i32,
): void {
  const a = changetype<Probe>(probes);
  const b = changetype<Probe>(probes + PROBE_BYTES);
  const c = changetype<Probe>(probes + 2 * PROBE_BYTES);
  const textA = text + a.byteOffset,
    lowA = a.lowTable,
    highA = a.highTable;
  const textB = text + b.byteOffset,
    lowB = b.lowTable,
    highB = b.highTable;
  const textC = text + c.byteOffset,
    lowC = c.lowTable,
    highC = c.highTable;
  const end = load<i32>(offsets + <usize>textCount * sizeof<i32>());
  let index = -1;
  let textEnd = load<i32>(offsets);
  let block = textEnd;

  while (block < end) {
    const rejected = v128.or(
      v128.or(rejects(v128.load(textA + block), lowA, highA), rejects(v128.load(textB + block), lowB, highB)),
      rejects(v128.load(textC + block), lowC, highC),
    );
    let next = block + LANES;
    for (let candidates = i8x16.bitmask(rejected) ^ 0xffff; candidates != 0; candidates &= candidates - 1) {
      const at = block + ctz(candidates);
      if (at >= end) return;
      while (at >= textEnd) textEnd = load<i32>(offsets + <usize>++index * sizeof<i32>(), sizeof<i32>());
      if (!matchesAt(text + at, text + textEnd, characters, characterCount)) continue;
      store<u8>(hits + index, 1);
      next = textEnd;
      break;
    }
    block = next;
  }
}
