import { onTestFinished } from 'vitest';
import { setHubAccess } from '../../src/lib/bytes/access';
import { startHub, type StandInHub } from './server';

/** For Vitest: a stand-in that lasts for the running test, with `lib` pointed at it and signed in with a write token. */
export async function useHub(): Promise<StandInHub> {
  const hub = await startHub();
  setHubAccess({ hubUrl: hub.url, token: hub.issueToken() });
  onTestFinished(() => hub.close());
  return hub;
}
