import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { Step } from '../../../wasm/tokenizer/exports';
import { componentChars } from '../char-ranges';
import { loadCharsmap } from '../charsmap';
import type { Field } from '../field';
import { patternMatcher } from '../regex/matcher';
import { components } from './sequence';
import { charMapStep, graphemeTable, normalFormStep } from './unicode-steps';

function bertSteps(core: TokenizerCore, field: Field): Step[] {
  const lowercase = field.get('lowercase').boolean();
  const cleaning = {
    pad: field.get('handle_chinese_chars').boolean() ? componentChars('bertChinese') : [],
    ...(field.get('clean_text').boolean() && {
      remove: componentChars('bertControl'),
      toSpace: componentChars('bertSpace'),
    }),
  };
  // No character is both cleaned and cased, so one pass can do both.
  if (!field.get('strip_accents').boolean(lowercase)) return [charMapStep(core, { ...cleaning, lowercase })];
  const finish = charMapStep(core, { remove: componentChars('bertAccent'), lowercase });
  return [charMapStep(core, cleaning), normalFormStep(core, 'NFD'), finish];
}

function readBase64(field: Field): Uint8Array {
  const text = field.string();
  try {
    return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  } catch {
    return field.expected('base64');
  }
}

function normalizerSteps(core: TokenizerCore, field: Field): Step[] {
  const { wasm } = core;
  const type = field.get('type').string();
  switch (type) {
    case 'NFC':
    case 'NFD':
    case 'NFKC':
    case 'NFKD':
      return [normalFormStep(core, type)];
    case 'Lowercase':
      return [charMapStep(core, { lowercase: true })];
    case 'StripAccents':
      return [charMapStep(core, { remove: componentChars('combiningMark') })];
    case 'Nmt':
      return [charMapStep(core, { remove: componentChars('nmtControl'), toSpace: componentChars('nmtSpace') })];
    case 'BertNormalizer':
      return bertSteps(core, field);
    case 'Strip':
      return [wasm.newStrip(field.get('strip_left').boolean(), field.get('strip_right').boolean())];
    case 'Prepend':
      return [wasm.newPrepend(core.bytes(field.get('prepend').string()), false)];
    case 'Replace':
      return [wasm.newReplace(patternMatcher(core, field.get('pattern')), core.bytes(field.get('content').string()))];
    case 'ByteLevel':
      return [wasm.newSpellBytes()];
    case 'Precompiled': {
      const table = field.get('precompiled_charsmap');
      return [wasm.newPrecompiled(loadCharsmap(core, readBase64(table), table), graphemeTable(core))];
    }
    default:
      return field.get('type').unknownType('normalizer');
  }
}

export function addNormalizers(core: TokenizerCore, field: Field): void {
  for (const component of components(field, 'normalizers')) {
    for (const step of normalizerSteps(core, component)) core.wasm.addNormalizer(step);
  }
}
