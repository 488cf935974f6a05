import { commitPlan } from '../../lib/hub/push/commit';
import { planPush } from '../../lib/hub/push/plan';
import type { PushOrder, PushProgress, PushRequest } from '../../lib/hub/push/types';
import type { JobContext } from '../protocol';

export const plan = (request: PushRequest, { signal }: JobContext) => planPush(request, signal);

export const commit = (order: PushOrder, { signal, update }: JobContext<PushProgress>) =>
  commitPlan(order, { signal, onProgress: update });
