import { CharRule } from '../../../tokenizer/codes';
import { List, Strings } from '../../core/list';
import { FIRST_NON_ASCII, SPACE, Utf8 } from '../../core/utf8';
import { Rewriter } from '../step';
import { Text } from '../text';

const NO_SHORTCUT: u8 = 0xff;

/** Any normalizer that looks at one character at a time: lower case, accents, BERT's cleaning. */
@final
export class CharMap extends Rewriter {
  /** What each byte becomes, if it is ASCII and stays one byte. */
  private shortcuts: List<u8> = new List<u8>();

  constructor(
    private rules: List<u16>,
    private replacements: Strings,
  ) {
    super();
    for (let byte = 0; byte < 256; byte++)
      this.shortcuts.push(byte < FIRST_NON_ASCII ? this.shortcut(byte) : NO_SHORTCUT);
  }

  rewrite(source: Text, start: i32, end: i32, target: Text): void {
    const bytes = target.bytes;
    for (let at = start; at < end;) {
      if (!target.tracked) at = this.mapAscii(at, end, bytes);
      if (at == end) return;
      const next = Utf8.next(at);
      const rule = i32(this.rules.at(Utf8.decode(at)));
      if (rule == CharRule.Keep) {
        bytes.append(at, next - at);
      } else if (rule == CharRule.PadWithSpaces) {
        bytes.push(u8(SPACE));
        bytes.append(at, next - at);
        bytes.push(u8(SPACE));
      } else if (rule != CharRule.Remove) {
        const replacement = this.replacements.start(rule - CharRule.FirstReplacement);
        bytes.append(replacement, this.replacements.end(rule - CharRule.FirstReplacement) - replacement);
      }
      target.attribute(source, at);
      at = next;
    }
  }

  /** Returns the address of the first byte that has no shortcut. */
  @inline private mapAscii(start: i32, end: i32, bytes: List<u8>): i32 {
    bytes.reserve(end - start);
    const shortcuts = this.shortcuts.data;
    const distance = bytes.end - start;
    let at = start;
    for (; at < end; at++) {
      const mapped = load<u8>(shortcuts + Utf8.byte(at));
      if (mapped == NO_SHORTCUT) break;
      store<u8>(at + distance, mapped);
    }
    bytes.length += at - start;
    return at;
  }

  private shortcut(byte: i32): u8 {
    const rule = i32(this.rules.at(byte));
    if (rule < CharRule.FirstReplacement) return rule == CharRule.Keep ? u8(byte) : NO_SHORTCUT;
    const start = this.replacements.start(rule - CharRule.FirstReplacement);
    return this.replacements.end(rule - CharRule.FirstReplacement) == start + 1 ? load<u8>(start) : NO_SHORTCUT;
  }
}
