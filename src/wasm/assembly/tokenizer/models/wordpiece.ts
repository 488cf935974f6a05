import { List } from '../../core/list';
import { ROOT, Trie } from '../../core/trie';
import { Utf8 } from '../../core/utf8';
import { Model, ModelBasics, tokens } from './model';

/** Takes the longest token again and again. A word that gets stuck is unknown as a whole. */
@final
export class WordPiece extends Model {
  private trie: Trie;
  /** The trie's node after the prefix of continuing tokens. */
  private continuation: i32;

  constructor(
    basics: ModelBasics,
    prefix: List<u8>,
    private maxWordChars: i32,
  ) {
    super(basics);
    const trie = basics.vocabulary.toTrie();
    this.trie = trie;
    this.continuation = trie.walk(prefix.data, prefix.end);
  }

  encode(start: i32, end: i32): void {
    const idCount = tokens.ids.length;
    const spanCount = tokens.spans.length;
    let at = start;
    if (end - start <= this.maxWordChars || Utf8.count(start, end) <= this.maxWordChars) {
      while (at < end) {
        const tokenEnd = this.trie.longest(at == start ? ROOT : this.continuation, at, end);
        if (tokenEnd == at) break;
        tokens.push(this.trie.found, at, tokenEnd);
        at = tokenEnd;
      }
    }
    if (at == end) return;
    tokens.ids.length = idCount;
    tokens.spans.length = spanCount;
    this.basics.pushUnknown(start, end);
  }
}
