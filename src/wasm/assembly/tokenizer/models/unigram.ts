import { ModelFlag } from '../../../tokenizer/codes';
import { List, Records } from '../../core/list';
import { NONE } from '../../core/memory';
import { DEAD_END, ROOT, Trie } from '../../core/trie';
import { Utf8 } from '../../core/utf8';
import { Model, ModelBasics, tokens } from './model';

/** The best way found to reach a byte of the word: by the token `id`, which starts at `from`. */
@unmanaged
class Best {
  score: f64;
  id: i32;
  from: i32;
}

/** The Viterbi search for the tokens with the highest total score. */
@final
export class Unigram extends Model {
  private trie: Trie;
  private lattice: Records<Best> = new Records<Best>();
  private pathEnds: List<i32> = new List<i32>();

  constructor(
    basics: ModelBasics,
    private scores: List<f64>,
    private unknownScore: f64,
  ) {
    super(basics);
    this.trie = basics.vocabulary.toTrie();
  }

  encode(start: i32, end: i32): void {
    this.search(start, end - start);
    const lattice = this.lattice;
    const pathEnds = this.pathEnds.reset(0);
    for (let to = end - start; to > 0; to = lattice.at(to).from) pathEnds.push(to);

    const unknownId = this.basics.unknownId;
    const fuses = this.basics.has(ModelFlag.FuseUnknown);
    for (let index = pathEnds.length - 1; index >= 0; index--) {
      const best = lattice.at(pathEnds.at(index));
      if (best.id != unknownId) {
        tokens.push(best.id, start + best.from, start + pathEnds.at(index));
      } else if (fuses) {
        while (index > 0 && lattice.at(pathEnds.at(index - 1)).id == unknownId) index--;
        this.basics.pushWhole(start + best.from, start + pathEnds.at(index));
      } else {
        this.basics.pushUnknown(start + best.from, start + pathEnds.at(index));
      }
    }
  }

  private search(start: i32, length: i32): void {
    const lattice = this.lattice.ensure(length + 1);
    const trie = this.trie;
    // SentencePiece keeps totals in 32 bits, and near-ties fall as its rounding makes them fall.
    const rounds = this.basics.has(ModelFlag.SentencePiece);
    for (let to = 1; to <= length; to++) lattice.at(to).from = NONE;
    lattice.at(0).score = 0;

    for (let from = 0; from < length;) {
      const charEnd = Utf8.next(start + from) - start;
      const scoreSoFar = lattice.at(from).score;
      let hasChar = false;
      for (let to = from + 1, node = ROOT; to <= length; to++) {
        node = trie.step(node, Utf8.byte(start + to - 1));
        if (node == DEAD_END) break;
        const id = trie.valueOf(node);
        if (id == NONE) continue;
        Unigram.offer(lattice.at(to), scoreSoFar + this.scores.at(id), id, from, rounds);
        if (to == charEnd) hasChar = true;
      }
      if (!hasChar) {
        const score = scoreSoFar + this.unknownScore;
        const best = lattice.at(charEnd);
        Unigram.offer(best, rounds ? f64(f32(score)) : score, this.basics.unknownId, from, rounds);
        if (best.from == from) this.basics.requireUnknownId();
      }
      from = charEnd;
    }
  }

  @inline private static offer(best: Best, score: f64, id: i32, from: i32, rounds: bool): void {
    if (best.from == NONE || score > best.score) {
      best.score = rounds ? f64(f32(score)) : score;
      best.id = id;
      best.from = from;
    }
  }
}
