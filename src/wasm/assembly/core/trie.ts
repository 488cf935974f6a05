import { Records } from './list';
import { Bytes, NONE } from './memory';
import { Utf8 } from './utf8';

export const ROOT = 1;

/** Leads from `parent`, by `byte`, to `node`. A free slot has no node, so a failed step lands on `node == 0`. */
@unmanaged
export class Edge {
  parent: i32;
  byte: i32;
  node: i32;
  /** Of the key that ends at `node`, or `NONE`. */
  value: i32;
}

/** A trie whose edges share one hash table: it is built in a single pass, with no sorting, and a step is one probe. */
@final
export class Trie {
  private bits: i32 = 4;
  private edges: Records<Edge> = new Records<Edge>().ensure(1 << 4);
  private lastNode: i32 = ROOT;
  /** The value of the key that `longest` found last. */
  found: i32 = NONE;

  @inline step(parent: i32, byte: i32): Edge {
    const mask = (1 << this.bits) - 1;
    let index = i32(Bytes.mix((u64(parent) << 8) | u64(byte)) >> u64(64 - this.bits));
    let edge = this.edges.at(index);
    while (edge.node != 0 && (edge.parent != parent || edge.byte != byte)) {
      index = (index + 1) & mask;
      edge = this.edges.at(index);
    }
    return edge;
  }

  insert(start: i32, end: i32, value: i32): void {
    let node = ROOT;
    for (let at = start; at < end; at++) {
      if (this.lastNode * 2 > 1 << this.bits) this.grow();
      const edge = this.step(node, Utf8.byte(at));
      if (edge.node == 0) {
        edge.parent = node;
        edge.byte = Utf8.byte(at);
        edge.node = ++this.lastNode;
        edge.value = NONE;
      }
      if (at == end - 1) edge.value = value;
      node = edge.node;
    }
  }

  /** The node that these bytes lead to, or 0. */
  walk(start: i32, end: i32): i32 {
    let node = ROOT;
    for (let at = start; at < end && node != 0; at++) node = this.step(node, Utf8.byte(at)).node;
    return node;
  }

  /** The end of the longest key that goes on from `node` with the text at `start`, or `start` if there is none. */
  longest(node: i32, start: i32, end: i32): i32 {
    let keyEnd = start;
    for (let at = start; at < end; at++) {
      const edge = this.step(node, Utf8.byte(at));
      node = edge.node;
      if (node == 0) break;
      if (edge.value != NONE) {
        keyEnd = at + 1;
        this.found = edge.value;
      }
    }
    return keyEnd;
  }

  private grow(): void {
    const old = this.edges;
    const oldCount = 1 << this.bits++;
    this.edges = new Records<Edge>().ensure(1 << this.bits);
    for (let index = 0; index < oldCount; index++) {
      const edge = old.at(index);
      if (edge.node == 0) continue;
      const moved = this.step(edge.parent, edge.byte);
      moved.parent = edge.parent;
      moved.byte = edge.byte;
      moved.node = edge.node;
      moved.value = edge.value;
    }
  }
}
