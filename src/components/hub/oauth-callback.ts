// The script of the page to which the Hub sends the sign-in popup. It only passes the answer to the tab that waits.
import { SIGN_IN_CHANNEL, type SignInMessage } from '../../lib/hub/scopes';

const ANSWER_WITHIN_MS = 3000;

const status = document.getElementById('status')!;
const query = location.search;
const channel = new BroadcastChannel(SIGN_IN_CHANNEL);

const timer = setTimeout(() => {
  status.textContent =
    'No Batchglass tab is waiting for this sign-in. Close this window, and sign in again from Batchglass.';
}, ANSWER_WITHIN_MS);

channel.addEventListener('message', ({ data }: MessageEvent<SignInMessage>) => {
  if (data.kind !== 'received' || data.state !== new URLSearchParams(query).get('state')) return;
  clearTimeout(timer);
  status.textContent = 'Done. You can close this window, and go back to Batchglass.';
  window.close();
});

// The code should not stay in the browser's history.
history.replaceState(null, '', location.pathname);
channel.postMessage({ kind: 'answer', query } satisfies SignInMessage);
