/** A growing list of 32-bit integers: a quarter of the memory of an array, and cheap to send to another worker. */
export class IntList {
  length = 0;
  #values = new Int32Array(16);

  push(value: number): void {
    if (this.length === this.#values.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[this.length++] = value;
  }

  at(index: number): number {
    return this.#values[index]!;
  }

  /** Shares the list's memory. */
  view(): Int32Array<ArrayBuffer> {
    return this.#values.subarray(0, this.length);
  }

  copy(): Int32Array<ArrayBuffer> {
    return this.#values.slice(0, this.length);
  }
}
