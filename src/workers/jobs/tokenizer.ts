import { fetchTokenizer } from '../../lib/hub/tokenizer-files';
import { openTokenizer, openWithImage } from '../../lib/tokenizer/open';
import type { TokenizerInfo, TokenizerSource } from '../../lib/tokenizer/types';
import { compileCore } from '../../wasm/tokenizer/core';
import type { JobContext } from '../protocol';

export function download(idOrUrl: string, { signal, update }: JobContext<TokenizerSource>): Promise<TokenizerSource> {
  // It compiles while the Hub answers. Opening the tokenizer reports a failure.
  compileCore().catch(() => {});
  return fetchTokenizer(idOrUrl, { signal, onKept: update });
}

/** Reads and checks it. With the image, no other worker has to. */
export async function describe(source: TokenizerSource): Promise<{ info: TokenizerInfo; image?: Blob }> {
  const { tokenizer, image } = await openWithImage(source);
  return { info: tokenizer.info, image };
}

export async function open(source: TokenizerSource): Promise<void> {
  await openTokenizer(source);
}
