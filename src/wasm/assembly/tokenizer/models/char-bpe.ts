import { ModelFlag } from '../../../tokenizer/codes';
import { List } from '../../core/list';
import { NONE } from '../../core/memory';
import { Utf8 } from '../../core/utf8';
import { Bpe } from './bpe';
import { Merges } from './merges';
import { ModelBasics } from './model';

const KNOWN_CHARS = 0x10000;

/** BPE over characters, as `tokenizers` does it, with affixes, byte fallback and unknown tokens. */
@final
export class CharBpe extends Bpe {
  private spelling: List<u8> = new List<u8>();
  /** By code point: one more than its id, once it has been looked up. */
  private knownIds: List<i32> = new List<i32>().reset(KNOWN_CHARS);
  private count: i32 = 0;
  /** The reference adds up the lengths of the parts, so a character that is dropped shifts the offsets after it. */
  private position: i32 = 0;

  constructor(
    basics: ModelBasics,
    merges: Merges,
    private prefix: List<u8>,
    private suffix: List<u8>,
  ) {
    super(basics, merges);
    let knowsAllBytes = basics.has(ModelFlag.ByteFallback);
    // UTF-8 has no use for the other byte values.
    for (let byte = 0; byte <= 0xf4; byte++) if (basics.byteIds.at(byte) == NONE) knowsAllBytes = false;
    const keepsUnknownsApart =
      basics.has(ModelFlag.NamesUnknown) && !basics.has(ModelFlag.FuseUnknown | ModelFlag.ByteFallback);
    const isLocal = prefix.length + suffix.length == 0 && !basics.has(ModelFlag.IgnoreMerges) && !merges.usesStandIns;
    this.canCut = isLocal && (knowsAllBytes || keepsUnknownsApart);
  }

  encode(start: i32, end: i32): void {
    const basics = this.basics;
    if (basics.has(ModelFlag.IgnoreMerges) && this.pushIfWhole(start, end, start, end)) return;
    this.count = 0;
    this.position = start;
    // As in the reference, an unknown token waits for the next known character, and byte tokens overtake it.
    let unknownBytes = 0;
    for (let at = start; at < end; at = Utf8.next(at)) {
      const charBytes = Utf8.next(at) - at;
      const id = this.findChar(at, at > start, at + charBytes == end);
      const spelling = this.spelling;
      if (id != NONE) {
        if (unknownBytes > 0) this.add(basics.requireUnknownId(), unknownBytes);
        unknownBytes = 0;
        this.add(id, charBytes);
      } else if (basics.canFallBack(spelling.data, spelling.end)) {
        for (let index = 0; index < spelling.length; index++) this.add(basics.byteIds.at(spelling.at(index)), 1);
      } else if (basics.has(ModelFlag.NamesUnknown)) {
        if (unknownBytes > 0 && !basics.has(ModelFlag.FuseUnknown)) {
          this.add(basics.requireUnknownId(), unknownBytes);
          unknownBytes = 0;
        }
        unknownBytes += charBytes;
      }
    }
    if (unknownBytes > 0) this.add(basics.requireUnknownId(), unknownBytes);
    if (this.count == 0) return;
    this.rankAndMerge(this.count, this.position);
    this.pushParts(this.count);
  }

  /** The id of the character at `address`, or `NONE`, in which case `spelling` has it with its affixes. */
  @inline private findChar(address: i32, continues: bool, isLast: bool): i32 {
    const code = Utf8.decode(address);
    const isPlain = code < KNOWN_CHARS && this.prefix.length + this.suffix.length == 0;
    if (isPlain && this.knownIds.at(code) > 0) return this.knownIds.at(code) - 1;
    const spelling = this.spelling.reset(0);
    if (continues) spelling.append(this.prefix.data, this.prefix.length);
    spelling.append(address, Utf8.next(address) - address);
    if (isLast) spelling.append(this.suffix.data, this.suffix.length);
    const id = this.basics.vocabulary.find(spelling.data, spelling.end);
    if (isPlain) this.knownIds.put(code, id + 1);
    return id;
  }

  @inline private add(id: i32, byteLength: i32): void {
    this.parts.ensure(this.count + 2);
    this.setPart(this.count++, id, this.position);
    this.position += byteLength;
  }
}
