import { SCRIPT } from '../../../wasm/training/trainer';
import type { TrainingOptions } from '../../recipe/training';

/** The ISO 15924 codes of the scripts of Unicode 9, where SentencePiece's table ends. It takes any other as Common. */
const SCRIPT_CODES =
  `Latn Cyrl Grek Hang Arab Hebr Deva Thai Adlm Aghb Ahom Armi Armn Avst Bali Bamu Bass Batk Beng Bhks Bopo
  Brah Brai Bugi Buhd Cakm Cans Cari Cham Cher Copt Cprt Dsrt Dupl Egyp Elba Ethi Geor Glag Goth Gran Gujr Guru Hano Hatr
  Hluw Hmng Hung Ital Java Kali Khar Khmr Khoj Knda Kthi Lana Laoo Lepc Limb Lina Linb Lisu Lyci Lydi Mahj Mand Mani Marc
  Mend Merc Mero Mlym Modi Mong Mroo Mtei Mult Mymr Narb Nbat Newa Nkoo Ogam Olck Orkh Orya Osge Osma Palm Pauc Perm Phag
  Phli Phlp Phnx Plrd Prti Rjng Runr Samr Sarb Saur Sgnw Shaw Shrd Sidd Sind Sinh Sora Sund Sylo Syrc Tagb Takr Tale Talu
  Taml Tang Tavt Telu Tfng Tglg Thaa Tibt Tirh Ugar Vaii Wara Xpeo Xsux Yiii`.split(/\s+/);

const SCRIPTS = [
  // Japanese mixes these within a word. U+30FC is its long vowel mark.
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\u30fc]/u,
  ...SCRIPT_CODES.map((code) => new RegExp(`\\p{sc=${code}}`, 'u')),
];
const COMMON_SCRIPT = 1;
const DIGIT = /[0-9０-９]/;
const INHERITED = /[▁\p{sc=Inherited}]/u;

/** Decides which characters this one may share a piece with. */
export function scriptOf(character: string, options: TrainingOptions): number {
  const isDigit = DIGIT.test(character);
  if (isDigit && options.splitDigits) return SCRIPT.joinsNothing;
  if (!options.splitByUnicodeScript || (isDigit && !options.splitByNumber)) return SCRIPT.any;
  if (INHERITED.test(character)) return SCRIPT.inherited;
  const index = SCRIPTS.findIndex((script) => script.test(character));
  return index < 0 ? COMMON_SCRIPT : COMMON_SCRIPT + 1 + index;
}
