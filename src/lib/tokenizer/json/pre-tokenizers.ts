import { PrependScheme, Scanner, SplitBehavior } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { Step } from '../../../wasm/tokenizer/exports';
import { componentChars } from '../char-ranges';
import type { Field } from '../field';
import { charMatcher, patternMatcher } from '../regex/matcher';
import { SCANNED_PATTERNS } from '../split-patterns';
import { components } from './sequence';

const PREPEND_SCHEMES = { always: PrependScheme.Always, first: PrependScheme.First, never: PrependScheme.Never };

function readBehavior(field: Field): SplitBehavior {
  return SplitBehavior[field.oneOf('Removed', 'Isolated', 'MergedWithPrevious', 'MergedWithNext', 'Contiguous')];
}

/** Of a `Metaspace` pre-tokenizer or decoder. Older files have `add_prefix_space` instead. */
export function readPrependScheme(field: Field): PrependScheme {
  const named = field.get('prepend_scheme').optional?.oneOf('always', 'first', 'never');
  if (field.get('add_prefix_space').boolean(true)) return PREPEND_SCHEMES[named ?? 'always'];
  if (named && named !== 'never') field.get('add_prefix_space').fail(`It contradicts the prepend_scheme "${named}".`);
  return PrependScheme.Never;
}

function splitStep(core: TokenizerCore, field: Field): Step {
  const matcher = patternMatcher(core, field.get('pattern'));
  const behavior = readBehavior(field.get('behavior'));
  const invert = field.get('invert').boolean();
  const scanner = SCANNED_PATTERNS.get(field.get('pattern').get('Regex').optional?.string() ?? '');
  const matchesEverything = scanner !== undefined && scanner !== Scanner.DeepSeek;
  const keepsMatches = behavior === SplitBehavior.Isolated || (behavior === SplitBehavior.Removed && invert);
  return matchesEverything && keepsMatches
    ? core.wasm.newKeepMatches(matcher)
    : core.wasm.newSplit(matcher, behavior, invert);
}

function preTokenizerSteps(core: TokenizerCore, field: Field, keepsRawBytes: boolean): Step[] {
  const { wasm } = core;
  const scan = (scanner: Scanner) => [wasm.newKeepMatches(wasm.newScanner(scanner))];
  switch (field.get('type').string()) {
    case 'ByteLevel':
      return [
        ...(field.get('add_prefix_space').boolean() ? [wasm.newPrepend(core.bytes(' '), true)] : []),
        ...(field.get('use_regex').boolean(true) ? scan(Scanner.Gpt2) : []),
        ...(keepsRawBytes ? [] : [wasm.newSpellBytes()]),
      ];
    case 'Split':
      return [splitStep(core, field)];
    case 'BertPreTokenizer':
      return scan(Scanner.Bert);
    case 'Whitespace':
      return scan(Scanner.Whitespace);
    case 'WhitespaceSplit':
      return scan(Scanner.WhitespaceSplit);
    case 'Metaspace': {
      const scheme = readPrependScheme(field);
      if (scheme === PrependScheme.First) wasm.requireOrigins();
      return [wasm.newMetaspace(core.bytes(field.get('replacement').char()), scheme, field.get('split').boolean(true))];
    }
    case 'Digits': {
      const behavior = field.get('individual_digits').boolean() ? SplitBehavior.Isolated : SplitBehavior.Contiguous;
      return [wasm.newSplit(charMatcher(core, componentChars('numeric'), field), behavior, false)];
    }
    case 'Punctuation': {
      const behavior = field.get('behavior').isAbsent ? SplitBehavior.Isolated : readBehavior(field.get('behavior'));
      return [wasm.newSplit(charMatcher(core, componentChars('punctuation'), field), behavior, false)];
    }
    case 'CharDelimiterSplit':
      return [wasm.newSplit(wasm.newLiteral(core.bytes(field.get('delimiter').char())), SplitBehavior.Removed, false)];
    case 'FixedLength': {
      const length = field.get('length').optional?.integer() ?? 5;
      return [wasm.newKeepMatches(wasm.newChunks(length || field.get('length').expected('at least 1')))];
    }
    case 'UnicodeScripts':
      return field.get('type').notCovered('The WASM core does not run the UnicodeScripts pre-tokenizer.');
    default:
      return field.get('type').unknownType('pre-tokenizer');
  }
}

export function endsWithByteLevel(field: Field): boolean {
  return components(field, 'pretokenizers').at(-1)?.get('type').value === 'ByteLevel';
}

/** With `keepsRawBytes`, a final `ByteLevel` leaves its words as plain bytes. */
export function addPreTokenizers(core: TokenizerCore, field: Field, keepsRawBytes: boolean): void {
  const all = components(field, 'pretokenizers');
  for (const component of all) {
    const steps = preTokenizerSteps(core, component, keepsRawBytes && component === all.at(-1));
    for (const step of steps) core.wasm.addPreTokenizer(step);
  }
}
