import { create } from 'zustand';
import type { TokenizerInfo, TokenizerSource } from '../lib/tokenizer/types';
import { Lane } from '../workers/lane';
import { jobsOf } from '../workers/protocol';
import { latestSignal, track } from './activity';
import { reportError } from './alerts';
import { updateRecipe, useRecipe } from './recipe';

export interface LoadedTokenizer {
  source: TokenizerSource;
  info: TokenizerInfo;
  /** The Hub id or URL that it came from, if it did. */
  id?: string;
}

interface TokenizerState {
  current?: LoadedTokenizer;
  /** The name of the one that is loading. */
  loading?: string;
  /** The size slider asks for a size that no tokenizer has yet. */
  resizing?: boolean;
  /** Those used in this tab, the newest first, to switch back to and to compare with. */
  recent: LoadedTokenizer[];
}

const MAX_RECENT = 8;

export const useTokenizer = create<TokenizerState>(() => ({ recent: [] }));

/** Another tokenizer is about to replace the current one, so nothing made with this one may be sent out as the result. */
export const isChanging = ({ loading, resizing = false }: TokenizerState): boolean => loading !== undefined || resizing;

/** The worker that answers keystrokes. It keeps the tokenizers in use loaded. */
export const tokenizerLane = new Lane({ persistent: true });

/** A tokenizer's own regular expressions can backtrack without end. */
export const TOKENIZER_WATCHDOG = {
  silenceMs: 60_000,
  error: { reason: 'The tokenizer did not finish within a minute, and was stopped.', advice: 'Try a shorter text.' },
};

const jobs = jobsOf<typeof import('../workers/jobs/tokenizer')>('tokenizer');
const nextChoice = latestSignal();
/** The recipe's id that is loaded, loading, or has failed. */
let followedId: string | undefined;

/** Reads and checks a tokenizer, given as files or as a Hub id or URL, without making it the current one. */
export async function loadTokenizer(
  from: TokenizerSource | string,
  outerSignal?: AbortSignal,
): Promise<LoadedTokenizer> {
  const id = typeof from === 'string' ? from : undefined;
  const isWanted = (other: LoadedTokenizer) => (typeof from === 'string' ? other.id === from : other.source === from);
  const loaded =
    useTokenizer.getState().recent.find(isWanted) ??
    (await track(
      `Loading ${nameOf(from)}`,
      async ({ signal }) => {
        const source = typeof from === 'string' ? await tokenizerLane.run(jobs.download, from, { signal }) : from;
        return {
          source,
          id,
          info: await tokenizerLane.run(jobs.describe, source, { signal, watchdog: TOKENIZER_WATCHDOG }),
        };
      },
      outerSignal,
    ));
  useTokenizer.setState(({ recent }) => ({
    recent: [loaded, ...recent.filter(({ source }) => source.key !== loaded.source.key)].slice(0, MAX_RECENT),
  }));
  return loaded;
}

const nameOf = (from: TokenizerSource | string): string => (typeof from === 'string' ? from : from.name);

/** Makes it the current tokenizer. If it throws, the current one stays. */
export async function setTokenizer(from: TokenizerSource | string): Promise<void> {
  const signal = nextChoice();
  useTokenizer.setState({ loading: nameOf(from) });
  try {
    const current = await loadTokenizer(from, signal);
    signal.throwIfAborted();
    useTokenizer.setState({ current });
  } finally {
    if (!signal.aborted) settle();
  }
}

/** After a failure too, links and cards name the tokenizer in use. With none in use, a link keeps the one it asked for. */
function settle(): void {
  const { current } = useTokenizer.getState();
  if (current) {
    followedId = current.id;
    if (useRecipe.getState().tokenizer.id !== current.id) updateRecipe('tokenizer', { id: current.id });
  }
  useTokenizer.setState({ loading: undefined });
}

/** `setTokenizer` for a click: a failure becomes an alert. */
export function chooseTokenizer(from: TokenizerSource | string): void {
  setTokenizer(from).catch((error: unknown) =>
    reportError(
      error,
      { subject: nameOf(from) },
      typeof from === 'string' ? { label: 'Retry', run: () => chooseTokenizer(from) } : undefined,
    ),
  );
}

useRecipe.subscribe(({ tokenizer: { id } }) => {
  if (id === followedId) return;
  followedId = id;
  if (id !== undefined) return chooseTokenizer(id);
  nextChoice();
  useTokenizer.setState(({ current }) => ({ loading: undefined, current: current?.id ? undefined : current }));
});
