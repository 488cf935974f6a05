import { longestFirst } from './order';

/** Bins by the room that they have left. Among equals, the one that has waited longest comes first. */
class OpenBins {
  /** One bit for each amount of room that some bin has, so that the tightest is found 32 at a time. */
  readonly #occupied: Int32Array;
  readonly #first: Int32Array;
  readonly #last: Int32Array;
  #next = new Int32Array(0);

  constructor(capacity: number) {
    this.#occupied = new Int32Array((capacity >>> 5) + 1);
    this.#first = new Int32Array(capacity + 1);
    this.#last = new Int32Array(capacity + 1);
  }

  reset(mostBins: number): void {
    this.#occupied.fill(0);
    if (this.#next.length < mostBins) this.#next = new Int32Array(mostBins);
  }

  /** The least room that is at least `size`, or 0. */
  tightest(size: number): number {
    let word = size >>> 5;
    let bits = this.#occupied[word]! & (-1 << (size & 31));
    while (bits === 0 && ++word < this.#occupied.length) bits = this.#occupied[word]!;
    return bits === 0 ? 0 : word * 32 + 31 - Math.clz32(bits & -bits);
  }

  take(room: number): number {
    const bin = this.#first[room]!;
    if (bin === this.#last[room]) this.#occupied[room >>> 5]! &= ~(1 << (room & 31));
    else this.#first[room] = this.#next[bin]!;
    return bin;
  }

  put(bin: number, room: number): void {
    if (this.#occupied[room >>> 5]! & (1 << (room & 31))) this.#next[this.#last[room]!] = bin;
    else this.#first[room] = bin;
    this.#occupied[room >>> 5]! |= 1 << (room & 31);
    this.#last[room] = bin;
  }
}

export interface Bins {
  /** The first item of each bin. */
  firstItems: Int32Array;
  /** By item: the one after it in its bin, or -1. */
  nextItems: Int32Array;
}

const newScratch = (itemCount: number) => ({
  order: new Uint32Array(itemCount),
  firstItems: new Int32Array(itemCount),
  lastItems: new Int32Array(itemCount),
  nextItems: new Int32Array(itemCount),
});

/** Best-fit decreasing, with the ties of `trl`. Each size is from 1 to `capacity`. A call reuses the last result's memory. */
export function bestFitPacker(capacity: number): (sizes: Int32Array) => Bins {
  const open = new OpenBins(capacity);
  let scratch = newScratch(0);
  return (sizes) => {
    if (scratch.order.length < sizes.length) scratch = newScratch(sizes.length);
    const { firstItems, lastItems, nextItems } = scratch;
    const order = longestFirst(sizes, scratch.order);
    open.reset(sizes.length);
    nextItems.fill(-1, 0, sizes.length);
    let binCount = 0;
    for (let at = 0; at < sizes.length; at++) {
      const item = order[at]!;
      const size = sizes[item]!;
      const room = open.tightest(size);
      const bin = room > 0 ? open.take(room) : binCount++;
      if (room > 0) nextItems[lastItems[bin]!] = item;
      else firstItems[bin] = item;
      lastItems[bin] = item;
      const left = (room || capacity) - size;
      if (left > 0) open.put(bin, left);
    }
    return { firstItems: firstItems.subarray(0, binCount), nextItems };
  };
}
