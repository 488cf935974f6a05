import { expect, test } from 'vitest';
import { CLIENT_ID } from '../../../e2e/hub/context';
import { useHub } from '../../../e2e/hub/use-hub';
import { beginAuthorization, fetchUser, finishAuthorization } from './oauth';

/** Begins a sign-in, and presses Authorize on the stand-in's page. */
async function authorized() {
  const attempt = await beginAuthorization(CLIENT_ID, 'http://127.0.0.1:9/oauth-callback.html', ['read-repos']);
  const action = /action="(.*?)"/.exec(await (await fetch(attempt.url)).text())![1];
  const { headers } = await fetch(new URL(action, attempt.url), {
    method: 'POST',
    body: 'answer=allow',
    redirect: 'manual',
  });
  return { attempt, answer: new URL(headers.get('Location')!).searchParams };
}

test('a code gives one token, for the scopes asked for, and the earlier token is not sent along', async () => {
  const hub = await useHub();
  const { attempt, answer } = await authorized();
  const { token, scopes } = await finishAuthorization(attempt, answer);
  expect(scopes).toEqual(['openid', 'profile', 'read-repos']);
  expect(hub.requests.at(-1)!.headers.authorization).toBeUndefined();
  expect(await fetchUser(token)).toEqual({ user: 'tester', organisations: ['test-org'] });
  await expect(finishAuthorization(attempt, answer)).rejects.toThrow('The Hub did not accept the sign-in code.');
});

test('another state, or another verifier, gets no token', async () => {
  await useHub();
  const [mine, theirs] = [await authorized(), await authorized()];
  await expect(finishAuthorization(mine.attempt, theirs.answer)).rejects.toThrow('belongs to another sign-in');
  const wrongVerifier = { ...mine.attempt, verifier: theirs.attempt.verifier };
  await expect(finishAuthorization(wrongVerifier, mine.answer)).rejects.toThrow('did not accept the sign-in code');
});

test('a token that is refused is not repeated in the error', async () => {
  await useHub();
  for (const token of ['hf_unknownSecret', 'hf_two\nSecret', 'Secret']) {
    await expect(fetchUser(token)).rejects.toThrow(/^Access token: (?!.*Secret)/s);
  }
});
