import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Declined, loadPageKernels } from './pages';

const kernels = await loadPageKernels();

function attempt<Result>(run: () => Result): Result | undefined {
  kernels.reset();
  try {
    return run();
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}

const varint = (value: number): number[] => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >> 7)]);
const littleEndian = (value: number, byteCount: number) =>
  Array.from({ length: byteCount }, (_, at) => (value >>> (8 * at)) & 0xff);

/** A Snappy block of every kind of element, and what it holds. */
const blocks = fc
  .array(
    fc.record({
      kind: fc.nat(3),
      literal: fc.uint8Array({ minLength: 1, maxLength: 90, size: 'max' }),
      back: fc.nat(3000),
      length: fc.nat(63),
    }),
    { size: 'medium' },
  )
  .map((elements) => {
    const [block, content]: [number[], number[]] = [[], []];
    for (const { kind, literal, back, length } of elements) {
      if (kind === 0 || content.length === 0) {
        const lengthBytes = literal.length > 60 ? 1 + (back % 4) : 0;
        block.push(
          (lengthBytes ? 59 + lengthBytes : literal.length - 1) << 2,
          ...littleEndian(literal.length - 1, lengthBytes),
          ...literal,
        );
        content.push(...literal);
        continue;
      }
      const offset = 1 + (back % Math.min(content.length, 2047));
      const count = kind === 1 ? 4 + (length % 8) : 1 + length;
      if (kind === 1) block.push(1 | ((count - 4) << 2) | ((offset >> 8) << 5), offset & 0xff);
      else block.push(kind | ((count - 1) << 2), ...littleEndian(offset, kind === 2 ? 2 : 4));
      for (let done = 0; done < count; done++) content.push(content[content.length - offset]!);
    }
    return { block: Uint8Array.from([...varint(content.length), ...block]), content: Uint8Array.from(content) };
  });

const unpack = (block: Uint8Array, byteCount: number, wanted?: number) =>
  attempt(() => kernels.bytes(kernels.snappy(kernels.put(block), byteCount, wanted)).slice());

test('Snappy gives a block, or any start of it, and declines one that is cut', () => {
  const property = fc.property(blocks, fc.nat(), ({ block, content }, part) => {
    expect(unpack(block, content.length)).toEqual(content);
    const wanted = part % (content.length + 1);
    expect(unpack(block, content.length, wanted)).toEqual(content.subarray(0, wanted));
    expect(unpack(block.subarray(0, part % block.length), content.length)).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('Snappy declines a copy from before the start, and never leaves its memory', () => {
  expect(unpack(Uint8Array.of(5, 0, 65, 1, 2), 5)).toBeUndefined();
  expect(unpack(Uint8Array.of(5, 0, 65, 1, 0), 5)).toBeUndefined();
  const property = fc.property(blocks, fc.nat(), fc.nat(255), ({ block, content }, at, value) => {
    block[at % block.length] = value;
    expect(unpack(block, content.length)?.length ?? content.length).toBe(content.length);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('strings are accepted exactly when each is UTF-8', () => {
  const strict = new TextDecoder('utf-8', { fatal: true });
  const isUtf8 = (bytes: number[]) => {
    try {
      return typeof strict.decode(Uint8Array.from(bytes)) === 'string';
    } catch {
      return false;
    }
  };
  const lead = fc.constantFrom(0x41, 0x80, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff);
  const odd = fc
    .tuple(lead, fc.array(fc.constantFrom(0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf), { maxLength: 3 }))
    .map((parts) => parts.flat());
  const valid = fc
    .oneof(fc.string({ maxLength: 40 }), fc.string({ unit: 'binary' }))
    .map((text) => [...new TextEncoder().encode(text)]);
  const property = fc.property(valid, odd, valid, fc.nat(), fc.boolean(), (before, middle, after, cut, isCut) => {
    const bytes = [...before, ...middle, ...after];
    const at = isCut ? cut % bytes.length : 0;
    const strings = [bytes.slice(0, at), bytes.slice(at)];
    const page = Uint8Array.from(strings.flatMap((string) => [...littleEndian(string.length, 4), ...string]));
    const text = attempt(() => [...kernels.gatherText(kernels.findStrings(kernels.put(page), 2)).text]);
    expect(text).toEqual(strings.every(isUtf8) ? bytes : undefined);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});
