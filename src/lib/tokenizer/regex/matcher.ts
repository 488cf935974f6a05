import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { CharSet, Matcher } from '../../../wasm/tokenizer/exports';
import { ALL_CHARS, type CharRanges, CODE_POINT_COUNT, eachRange } from '../char-ranges';
import type { Field } from '../field';
import { SCANNED_PATTERNS } from '../split-patterns';
import { compileRegex, firstChars } from './compile';
import { parseRegex } from './parse';
import type { RegexFaults, RegexNode } from './syntax';

const MAX_REPEAT = 2 ** 31 - 1;

function newCharSet(core: TokenizerCore, chars: CharRanges): CharSet {
  const hasRest = chars.at(-1) === CODE_POINT_COUNT;
  const bits = new Uint8Array(Math.ceil((chars.at(hasRest ? -2 : -1) ?? 0) / 8));
  for (const [start, end] of eachRange(chars)) {
    for (let code = start; code < Math.min(end, bits.length * 8); code++) bits[code >> 3]! |= 1 << (code & 7);
  }
  return core.wasm.newCharSet(core.bytes(bits), hasRest);
}

function leadByte(code: number): number {
  if (code < 0x80) return code;
  return code < 0x800 ? 0xc0 | (code >> 6) : code < 0x10000 ? 0xe0 | (code >> 12) : 0xf0 | (code >> 18);
}

function leadBytes(chars: CharRanges): Uint8Array {
  const bytes = new Set<number>();
  for (const [start, end] of eachRange(chars)) {
    for (let byte = leadByte(start); byte <= leadByte(end - 1); byte++) if ((byte & 0xc0) !== 0x80) bytes.add(byte);
  }
  return Uint8Array.from(bytes);
}

function faultsOf(field: Field): RegexFaults {
  return {
    invalid: (what) => field.fail(`The regular expression is not valid: ${what}.`, 'Correct the pattern.'),
    notCovered: (what) => field.notCovered(`The WASM core does not run a regular expression with ${what}.`),
  };
}

function nodeMatcher(core: TokenizerCore, node: RegexNode, field: Field): Matcher {
  const regex = core.wasm.newRegex(core.bytes(leadBytes(firstChars(node) ?? ALL_CHARS)));
  const sets = new Map<string, CharSet>();
  for (const { op, chars, min = 0, max = 0, target = 0 } of compileRegex(node, faultsOf(field))) {
    const key = String(chars);
    if (chars && !sets.has(key)) sets.set(key, newCharSet(core, chars));
    core.wasm.addInstruction(
      regex,
      op,
      sets.get(key) ?? 0,
      Math.min(min, MAX_REPEAT),
      Math.min(max, MAX_REPEAT),
      target,
    );
  }
  return regex;
}

/** Matches each of the characters by itself. */
export function charMatcher(core: TokenizerCore, chars: CharRanges, field: Field): Matcher {
  return nodeMatcher(core, { kind: 'chars', chars }, field);
}

/** For a `pattern` field: `{"String": …}` or `{"Regex": …}`. */
export function patternMatcher(core: TokenizerCore, pattern: Field): Matcher {
  const literal = pattern.get('String').optional?.string();
  if (literal) return core.wasm.newLiteral(core.bytes(literal));
  const field = pattern.get(literal === undefined ? 'Regex' : 'String');
  const scanner = SCANNED_PATTERNS.get(field.string());
  if (scanner !== undefined) return core.wasm.newScanner(scanner);
  return nodeMatcher(core, parseRegex(field.string(), faultsOf(field)), field);
}
