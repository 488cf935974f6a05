import { rowHash } from '../../src/lib/random';

export interface Random {
  below(limit: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

export function seededRandom(seed: number): Random {
  let draws = 0;
  const below = (limit: number) => rowHash(seed, draws++) % limit;
  return { below, pick: (items) => items[below(items.length)]! };
}

const words = (text: string) => text.split(' ');

const ASCII = [
  words("the The THE token camelCase HTTPServer a b ab aab x I don't It'S we'LL they're 've 'd 'm ' '' n't do not"),
  words('0 7 42 123 1234 1234567 3.14 x1 1x'),
  words('. , ! ? - -- ----- == / // () {} [ ] < > _ # ## $& " \\ | @ ~'),
  [' ', ' ', ' ', ' ', '  ', '    ', '\n', '\n', '\n\n', '\r\n', '\r', '\t', ' \n', '\n ', '\n/', '\v', '\f'],
  ['\0', '\x01', '\x1b', '\x1c', '\x7f'],
];
const UNICODE = [
  words("é É ñ ß ẞ İ ı ǅ ſ 'ſ K Σ ς привет Мир שלום مرحبا ไทย ทำ क्षि हिन्दी 日本語 中 テキスト が ｶﾞ 한국어 ᄀ ᅡ ᆨ 가 ʰ"),
  words(
    '\u0301 \u0323 \u0308 \u0345 \u0334 \u0344 \u3099 \u093c \u094d \u0903 \u0f73 \u20e3 \ufe0f e\u0301 a\u0323\u0301',
  ),
  words('😀 👩‍👩‍👧‍👦 👍🏽 🇩🇪 🇫 ❤️ ©‍™ ‼ \u200d \u200c \u200b \u0600 🫩'),
  words('ﬁ ½ ² Ⅳ ① ٣ ４ ㍿ ﷺ … ™ ª ´ ¨ Ａ 𝐀 豈 Å ’ “ — 。 € ▁ ▁▁ Ġ'),
  ['\u0085', '\u00a0', '\u00ad', '\u1680', '\u180e', '\u2003', '\u2028', '\u3000', '\ufeff', '\ufffd', '\ue000'],
];

function randomChar(random: Random): string {
  const code = random.below(random.pick([0x80, 0x800, 0x3400, 0x10000, 0x20000, 0x110000]));
  return code >= 0xd800 && code < 0xe000 ? '?' : String.fromCodePoint(code);
}

/** A third of the texts are ASCII, for the SIMD scanners; the rest mix in marks, emoji, controls and any code point. */
export function fuzzTexts(seed: number, count: number, extras: readonly string[] = []): string[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => {
    const pools = [
      ...ASCII,
      ASCII[0]!,
      ASCII[3]!,
      ...(index % 3 === 0 ? [] : UNICODE),
      ...(extras.length ? [extras] : []),
    ];
    const part = () =>
      index % 3 === 2 && random.below(6) === 0 ? randomChar(random) : random.pick(random.pick(pools));
    const repeated = () => part().repeat(random.below(25) === 0 ? 1 + random.below(40) : 1);
    return Array.from({ length: random.below(random.pick([4, 20, 80])) }, repeated).join('');
  });
}
