import { fetchTokenizer } from '../../lib/hub/tokenizer-files';
import { openTokenizer } from '../../lib/tokenizer/open';
import type { TokenizerInfo, TokenizerSource } from '../../lib/tokenizer/types';
import type { JobContext } from '../protocol';

export function download(idOrUrl: string, { signal }: JobContext): Promise<TokenizerSource> {
  return fetchTokenizer(idOrUrl, { signal });
}

export async function describe(source: TokenizerSource): Promise<TokenizerInfo> {
  return (await openTokenizer(source)).info;
}
