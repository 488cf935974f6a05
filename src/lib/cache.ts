/** Keeps the `capacity` most recently used results of slow work. A failure is forgotten, so that it can be retried. */
export class PromiseCache<Item> {
  readonly #entries = new Map<string, Promise<Item>>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string, make: () => Promise<Item>): Promise<Item> {
    const entry = this.#entries.get(key) ?? make();
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.catch(() => this.#entries.get(key) === entry && this.#entries.delete(key));
    if (this.#entries.size > this.#capacity) this.#entries.delete(this.#entries.keys().next().value!);
    return entry;
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }
}
