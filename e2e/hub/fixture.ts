import { test as appTest } from '../support/app';
import { CLIENT_ID } from './context';
import { startHub, type StandInHub } from './server';

export { expect } from '../support/app';

/** The app, pointed at a stand-in Hub of the test's own: `hub.seed('model', 'owner/name', { 'tokenizer.json': text })`. */
export const test = appTest.extend<{ hub: StandInHub }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  async hub({}, provide) {
    const hub = await startHub();
    await provide(hub);
    await hub.close();
  },
  hubConfig: ({ hub }, provide) => provide({ hubUrl: hub.url, oauthClientId: CLIENT_ID }),
});
