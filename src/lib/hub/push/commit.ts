import { commitIter, createRepo, type CommitOperation, type CommitOutput } from '@huggingface/hub';
import { AppError, errorDetails } from '../../errors';
import { clientOptions } from '../client';
import { repoPageUrl } from '../repo';
import { explainPushError, explainStorageError, UNSURE_CODES } from './explain';
import { compareFiles, holdsNothing, readHead } from './plan';
import type { PushOrder, PushPlan, PushProgress, PushResult } from './types';
import { uploadFetch } from './upload';

interface CommitOptions {
  signal: AbortSignal;
  onProgress?: (progress: PushProgress) => void;
}

/** Carries out a plan as one commit on top of the commit that it was made against, so it applies whole or not at all. */
export async function commitPlan(order: PushOrder, { signal, onProgress }: CommitOptions): Promise<PushResult> {
  const { plan } = order;
  const uploads = plan.changes.filter(({ action }) => action === 'add' || action === 'replace');
  const totalBytes = uploads.reduce((sum, { byteCount }) => sum + byteCount, 0);
  const progress: PushProgress = { step: plan.parentCommit ? 'uploading' : 'creating', sentBytes: 0, totalBytes };
  const report = (patch: Partial<PushProgress>) => {
    Object.assign(progress, patch);
    onProgress?.({ ...progress });
  };
  try {
    report({});
    const parentCommit = plan.parentCommit ?? (await create(plan, signal));
    report({ step: 'uploading' });
    const output = await send(order, parentCommit, signal, report);
    return { url: output.pullRequestUrl ?? output.commit.url };
  } catch (error) {
    signal.throwIfAborted();
    // A browser sends a request again when a reused connection drops, so even a 412 can follow our own commit.
    const unsure =
      progress.step === 'committing' && [...UNSURE_CODES, 'conflict'].includes(errorDetails(error).code ?? '');
    const landed = unsure && !order.asPullRequest && (await findLanded(plan, signal).catch(() => undefined));
    if (landed) return { url: `${repoPageUrl(plan.repo)}/commit/${landed}` };
    throw explainPushError(error, progress.step, order);
  }
}

/** Returns the new repository's first commit. */
async function create({ repo, private: isPrivate }: PushPlan, signal: AbortSignal): Promise<string> {
  const created = await createRepo({
    ...clientOptions({ subject: repo.id, signal }),
    repo: { type: repo.type, name: repo.id },
    visibility: isPrivate ? 'private' : 'public',
  }).catch((error: unknown) => {
    // It exists: perhaps from an attempt whose answer was lost. Its head shows whether the plan still holds.
    if (errorDetails(error).code !== 'conflict') throw error;
  });
  const head = await readHead(repo, signal);
  if (!head) {
    throw new AppError({
      subject: repo.id,
      reason: 'The name is taken by a repository that your sign-in cannot see.',
      advice: 'Give Batchglass access to it and retry, or choose another name.',
      code: 'hidden-repo',
    });
  }
  // What the Hub puts into a repository that we created, such as a Space's template, is nobody's work.
  const asPlanned = head.private === isPrivate && (created || holdsNothing(head.files));
  if (!asPlanned) throw new AppError({ subject: repo.id, reason: 'It was created meanwhile.', code: 'conflict' });
  return head.commit;
}

async function send(
  order: PushOrder,
  parentCommit: string,
  signal: AbortSignal,
  report: (patch: Partial<PushProgress>) => void,
) {
  const { repo, changes } = order.plan;
  const operations = changes
    .filter(({ action }) => action !== 'unchanged')
    .map(({ path, blob }): CommitOperation =>
      blob ? { operation: 'addOrUpdate', path, content: blob } : { operation: 'delete', path },
    );

  const sentByUrl = new Map<string, number>();
  let sentBytes = 0;
  const countSent = (url: string) => (byteCount: number) => {
    sentBytes += byteCount - (sentByUrl.get(url) ?? 0);
    sentByUrl.set(url, byteCount);
    report({ sentBytes });
  };
  const subject = repo.id;
  const hub = clientOptions((url) => ({
    subject,
    signal,
    retry: url.includes(`${repo.id}/commit/`) ? 'unsent' : 'always',
  }));
  const storage = clientOptions((url) => ({ subject, signal, fetch: uploadFetch(countSent(url)) }));

  return new Promise<CommitOutput>((resolve, reject) => {
    const events = commitIter({
      ...hub,
      // The library's event queue can drop an error that arrives while it holds events, so failures bypass it.
      fetch(input, init) {
        const answer =
          init?.method === 'PUT'
            ? storage.fetch(input, init).catch((error: unknown) => Promise.reject(explainStorageError(error)))
            : hub.fetch(input, init);
        answer.catch(reject);
        return answer;
      },
      repo: { type: repo.type, name: repo.id },
      title: order.title,
      operations,
      parentCommit,
      isPullRequest: order.asPullRequest,
      // The Hub takes LFS uploads from any client, and moves them to Xet storage by itself.
      useXet: false,
      abortSignal: signal,
    });
    async function drain(): Promise<CommitOutput> {
      for (let next = await events.next(); ; next = await events.next()) {
        if (next.done) return next.value!;
        if (next.value.event === 'phase' && next.value.phase === 'committing') report({ step: 'committing' });
      }
    }
    drain().then(resolve, reject);
  });
}

/** The head commit, if it already holds exactly what the plan would write. */
async function findLanded({ repo, changes }: PushPlan, signal: AbortSignal): Promise<string | undefined> {
  const head = await readHead(repo, signal);
  const write = new Map(changes.flatMap(({ path, blob }) => (blob ? [[path, blob] as const] : [])));
  const remove = changes.filter(({ blob }) => !blob).map(({ path }) => path);
  const left = await compareFiles({ write, remove }, head?.files ?? [], signal);
  return left.every(({ action }) => action === 'unchanged') ? head?.commit : undefined;
}
