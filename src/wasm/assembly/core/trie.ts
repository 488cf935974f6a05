import { List, Records, Strings } from './list';
import { Bytes, NONE, powerOfTwoAbove } from './memory';
import { Utf8 } from './utf8';

export const ROOT = 1;
/** Where a step that no key takes leads. No step leads on from it. */
export const DEAD_END = 0;

@unmanaged
class Node {
  parent: i32;
  /** The byte that leads here. */
  byte: i32;
  /** Of the key that ends here, or `NONE`. */
  value: i32;
  /** Bit `byte % 32` is set for each child. */
  childBits: i32;
}

/**
 * A trie that is built in one pass, with no sorting. Nodes lie in the order they were made, so the tail of a key is a
 * run of neighbours, and the first keys, which in a vocabulary are the common ones, stay close together. Only a child
 * that does not directly follow its parent needs the hash table.
 */
@final
export class Trie {
  private nodes: Records<Node>;
  private lastNode: i32 = ROOT;
  private branches: List<i32>;
  private shift: u64;
  /** The value of the key that `longest` found last. */
  found: i32 = NONE;

  /** Each key adds at most one branch. Of two equal keys, the later one counts. */
  constructor(keys: Strings, values: List<i32>) {
    const slotCount = powerOfTwoAbove(keys.count + (keys.count >> 1) + 1);
    this.nodes = new Records<Node>().ensure(keys.start(keys.count) - keys.start(0) + ROOT + 2);
    this.branches = new List<i32>().reset(slotCount);
    this.shift = u64(64 - ctz(slotCount));
    for (let index = 0; index < keys.count; index++) this.insert(keys.start(index), keys.end(index), values.at(index));
  }

  @inline valueOf(node: i32): i32 {
    return this.nodes.at(node).value;
  }

  @inline step(parent: i32, byte: i32): i32 {
    if (((this.nodes.at(parent).childBits >> byte) & 1) == 0) return DEAD_END;
    return this.leadsTo(parent, byte, parent + 1) ? parent + 1 : this.branches.at(this.slotOf(parent, byte));
  }

  /** The node that these bytes lead to. */
  walk(start: i32, end: i32): i32 {
    let node = ROOT;
    for (let at = start; at < end; at++) node = this.step(node, Utf8.byte(at));
    return node;
  }

  /** The end of the longest key that goes on from `node` with the text at `start`, or `start` if there is none. */
  longest(node: i32, start: i32, end: i32): i32 {
    let keyEnd = start;
    for (let at = start; at < end; at++) {
      node = this.step(node, Utf8.byte(at));
      if (node == DEAD_END) break;
      if (this.valueOf(node) != NONE) {
        keyEnd = at + 1;
        this.found = this.valueOf(node);
      }
    }
    return keyEnd;
  }

  @inline private leadsTo(parent: i32, byte: i32, child: i32): bool {
    return this.nodes.at(child).parent == parent && this.nodes.at(child).byte == byte;
  }

  /** The slot that has the branch, or the free one where it belongs. */
  @inline private slotOf(parent: i32, byte: i32): i32 {
    const branches = this.branches;
    let slot = i32(Bytes.mix((u64(parent) << 8) | u64(byte)) >> this.shift);
    while (branches.at(slot) != DEAD_END && !this.leadsTo(parent, byte, branches.at(slot))) {
      slot = (slot + 1) & (branches.length - 1);
    }
    return slot;
  }

  private insert(start: i32, end: i32, value: i32): void {
    let parent = ROOT;
    for (let at = start; at < end; at++) {
      const byte = Utf8.byte(at);
      let child = this.step(parent, byte);
      if (child == DEAD_END) {
        child = ++this.lastNode;
        if (child != parent + 1) this.branches.put(this.slotOf(parent, byte), child);
        this.nodes.at(parent).childBits |= 1 << byte;
        const node = this.nodes.at(child);
        node.parent = parent;
        node.byte = byte;
        node.value = NONE;
      }
      parent = child;
    }
    this.nodes.at(parent).value = value;
  }
}
