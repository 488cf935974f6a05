import type { TokenizerInfo, TokenizerSource } from '../../lib/tokenizer/types';
import { jobsOf } from '../../workers/protocol';
import type { Context, Task } from '../core/task';
import { jobTask } from '../core/workers';
import type { LoadedTokenizer } from '../work';

const jobs = jobsOf<typeof import('../../workers/jobs/tokenizer')>('tokenizer');
const tokenJobs = jobsOf<typeof import('../../workers/jobs/tokens')>('tokens');

/** A smaller tokenizer is built in about the time that storing it takes. */
const MIN_STORED_BYTES = 2 ** 20;

export const tokenizerName = (from: TokenizerSource | string): string => (typeof from === 'string' ? from : from.name);

function builtTokenizer(source: TokenizerSource): Task<{ info: TokenizerInfo; image?: Blob }> {
  const byteCount = Object.values(source.files).reduce((sum, file) => sum + (file?.size ?? 0), 0);
  return {
    ...jobTask('tokenizer', jobs.describe, source),
    key: ['tokenizer', source, source.name],
    keep: byteCount >= MIN_STORED_BYTES ? 'stored' : undefined,
  };
}

async function open({ need, workers }: Context, source: TokenizerSource): Promise<LoadedTokenizer> {
  const { info, image } = await need(builtTokenizer(source));
  const withImage = image ? { ...source, image } : source;
  // After a stored result no worker has it open. Whoever needs it first reports a failure.
  workers.tokenizer.run(jobs.open, withImage).catch(() => {});
  return { source: withImage, info };
}

/** Reads and checks a tokenizer, given as files or as a Hub id or URL. What an id names can change, so it is asked each time. */
export const loadedTokenizer = (from: TokenizerSource | string): Task<LoadedTokenizer> => ({
  run: ({ track }) =>
    track(`Loading ${tokenizerName(from)}`, async (context) => {
      const { workers, signal } = context;
      const id = typeof from === 'string' ? from : undefined;
      const onUpdate = (kept: TokenizerSource) => void open(context, kept).catch(() => {});
      const source =
        typeof from === 'string' ? await workers.tokenizer.run(jobs.download, from, { signal, onUpdate }) : from;
      const opened = await open(context, source);
      // Not each of the tokenizers that the size slider passes.
      if (id) workers.pool.prepare(tokenJobs.prepare, { tokenizer: opened.source }, { starts: false });
      return { ...opened, id };
    }),
});
