// The browser libraries that run the same vocabularies as we do.
import { byteLevelToBytes } from '../../src/lib/tokenizer/byte-level';
import { GPT2_PATTERN } from '../../src/lib/tokenizer/split-patterns';

export type PeerName = 'kitoken' | 'tiktoken' | 'gpt-tokenizer';

interface Peer {
  countTokens: (text: string) => number;
  clearCache?: () => void;
}

interface ByteLevelJson {
  model: { vocab: Record<string, number> };
  pre_tokenizer: { pretokenizers?: { pattern: { Regex: string } }[] };
}

async function openKitoken(file: File): Promise<Peer> {
  const { default: initialize, Kitoken } = await import('kitoken/web');
  await initialize();
  const tokenizer = Kitoken.from_tokenizers(new Uint8Array(await file.arrayBuffer()));
  return { countTokens: (text) => tokenizer.encode(text, true).length };
}

/** tiktoken runs any byte-level vocabulary with one split pattern, given as lines of a token in base64 and its rank. */
async function openTiktoken(file: File): Promise<Peer> {
  const { init, Tiktoken } = await import('tiktoken/lite/init');
  const { default: url } = await import('tiktoken/lite/tiktoken_bg.wasm?url');
  await init((imports) => WebAssembly.instantiateStreaming(fetch(url), imports));
  const { model, pre_tokenizer } = JSON.parse(await file.text()) as ByteLevelJson;
  const lines = Object.entries(model.vocab).map(
    ([token, id]) => `${btoa(String.fromCharCode(...byteLevelToBytes(token)))} ${id}`,
  );
  const tokenizer = new Tiktoken(lines.join('\n'), {}, pre_tokenizer.pretokenizers?.[0]?.pattern.Regex ?? GPT2_PATTERN);
  return { countTokens: (text) => tokenizer.encode_ordinary(text).length };
}

/** gpt-tokenizer has only OpenAI's vocabularies, built in. */
async function openGptTokenizer(name: string): Promise<Peer> {
  const { encode, clearMergeCache } = await (name === 'gpt2'
    ? import('gpt-tokenizer/encoding/gpt2')
    : import('gpt-tokenizer/encoding/o200k_harmony'));
  const options = { disallowedSpecial: new Set<string>() };
  return { countTokens: (text) => encode(text, options).length, clearCache: clearMergeCache };
}

export function openPeer(peer: PeerName, name: string, file: File): Promise<Peer> {
  if (peer === 'gpt-tokenizer') return openGptTokenizer(name);
  return peer === 'kitoken' ? openKitoken(file) : openTiktoken(file);
}
