import * as z from 'zod/mini';
import { getHubAccess, setHubAccess } from '../lib/bytes/access';
import { AppError } from '../lib/errors';
import { reportError } from './alerts';

const configSchema = z.object({ hubUrl: z.optional(z.string()), oauthClientId: z.optional(z.string()) });

let clientId: string | undefined;

export const oauthClientId = (): string | undefined => clientId;

/** Inside another site's frame, as a Space is. A sign-in popup cannot answer there. */
export const isFramed = (): boolean => window.top !== window.self;

/** A static Space adds its variables to the page as an inline script, which our policy may have kept from running. */
function spaceClientId(): string | undefined {
  const { huggingface } = window as { huggingface?: { variables?: Record<string, string> } };
  const script = [...document.scripts].find(({ text }) => text.includes('window.huggingface'));
  return huggingface?.variables?.OAUTH_CLIENT_ID ?? /"OAUTH_CLIENT_ID"\s*:\s*"([^"\\]+)"/.exec(script?.text ?? '')?.[1];
}

/** The Hub's address comes from this same-origin file, and from nowhere else. A host without the file gets the public Hub. */
export async function loadHubConfig(): Promise<void> {
  clientId = spaceClientId();
  try {
    const response = await fetch('config.json', { cache: 'no-cache' });
    if (response.status === 404) return;
    const config = configSchema.parse(await response.json());
    clientId ??= config.oauthClientId || undefined;
    if (!config.hubUrl) return;
    const { protocol, origin, pathname } = new URL(config.hubUrl);
    if (!/^https?:$/.test(protocol)) throw new TypeError('Not a web address');
    setHubAccess({ hubUrl: `${origin}${pathname}`.replace(/\/+$/, '') });
  } catch {
    const reason = `It could not be read, or its hubUrl is no http or https address, so the Hub is taken to be ${getHubAccess().hubUrl}.`;
    reportError(new AppError({ subject: 'config.json', reason, advice: 'Check HF_ENDPOINT, and reload the page.' }));
  }
}
