import { createHash, randomUUID } from 'node:crypto';
import { CLIENT_ID, json, ORGANISATION, Refusal, USER, type Answer, type Call, type Route } from './context';
import { requireGrant } from './permissions';

const SCOPES = /^(openid|profile|(contribute|gated|read|write|manage)-repos|write-discussions)$/;

/** The registered app takes its callback page on any loopback port. Any other client id is a metadata document. */
async function allowsRedirect(clientId: string, redirect: string): Promise<boolean> {
  if (clientId === CLIENT_ID)
    return /^http:\/\/(127\.0\.0\.1|localhost):\d+\/([\w/-]*\/)?oauth-callback\.html$/.test(redirect);
  if (!/^http:\/\/127\.0\.0\.1:\d+\//.test(clientId)) return false;
  const client = await (await fetch(clientId)).json();
  const isPublic = client.client_id === clientId && client.token_endpoint_auth_method === 'none';
  return isPublic && client.redirect_uris.includes(redirect);
}

async function authorize({ state, url }: Call): Promise<Answer> {
  const asked = url.searchParams;
  const scopes = (asked.get('scope') ?? '').split(' ');
  if (!(await allowsRedirect(asked.get('client_id') ?? '', asked.get('redirect_uri') ?? ''))) {
    throw new Refusal(400, 'Invalid client_id or redirect_uri');
  }
  if (asked.get('response_type') !== 'code') throw new Refusal(400, 'Unsupported response_type');
  if (asked.get('code_challenge_method') !== 'S256') throw new Refusal(400, 'PKCE with S256 is required');
  if (!scopes.every((scope) => SCOPES.test(scope))) throw new Refusal(400, 'Invalid scope');
  const id = randomUUID();
  state.authorizations.set(id, asked);
  const body = `<!doctype html><title>Authorize</title><p>${scopes.join(' ')}</p>
    <form method="post" action="/oauth/authorize/${id}">
      <button name="answer" value="allow">Authorize</button> <button name="answer" value="deny">Deny</button>
    </form>`;
  return { headers: { 'Content-Type': 'text/html' }, body };
}

function decide({ state, params, body }: Call): Answer {
  const asked = state.authorizations.get(params.request);
  if (!asked) throw new Refusal(400, 'Unknown request');
  const redirect = new URL(asked.get('redirect_uri')!);
  if (new URLSearchParams(body.toString()).get('answer') === 'allow') {
    const code = randomUUID();
    state.codes.set(code, asked);
    redirect.searchParams.set('code', code);
  } else redirect.searchParams.set('error', 'access_denied');
  redirect.searchParams.set('state', asked.get('state') ?? '');
  return { status: 303, headers: { Location: redirect.href } };
}

function token({ state, body }: Call): Answer {
  const sent = new URLSearchParams(body.toString());
  const asked = state.codes.get(sent.get('code') ?? '');
  state.codes.delete(sent.get('code') ?? '');
  const verifier = sent.get('code_verifier') ?? '';
  const valid =
    sent.get('grant_type') === 'authorization_code' &&
    verifier.length >= 43 &&
    asked?.get('code_challenge') === createHash('sha256').update(verifier).digest('base64url') &&
    ['client_id', 'redirect_uri'].every((name) => asked.get(name) === sent.get(name));
  if (!valid) return json({ error: 'invalid_grant' }, 400);
  const [accessToken, scope] = [`hf_oauth_${randomUUID()}`, asked.get('scope')!];
  state.tokens.set(accessToken, { user: USER, access: scope.split(' ') });
  return json({ access_token: accessToken, token_type: 'bearer', expires_in: state.settings.tokenSeconds, scope });
}

function whoami(call: Call): Answer {
  const { user, access } = requireGrant(call);
  const orgs = user === USER ? [{ type: 'org', name: ORGANISATION, roleInOrg: 'write' }] : [];
  const auth = Array.isArray(access) ? { type: 'oauth' } : { type: 'access_token', accessToken: { role: access } };
  return json({ type: 'user', name: user, orgs, auth });
}

function discovery({ state: { url } }: Call): Answer {
  return json({
    issuer: url,
    authorization_endpoint: `${url}/oauth/authorize`,
    token_endpoint: `${url}/oauth/token`,
    userinfo_endpoint: `${url}/oauth/userinfo`,
    code_challenge_methods_supported: ['S256'],
  });
}

export const oauthRoutes: Route[] = [
  ['GET', /^\/\.well-known\/openid-configuration$/, discovery],
  ['GET', /^\/oauth\/authorize$/, authorize],
  ['POST', /^\/oauth\/authorize\/(?<request>[\w-]+)$/, decide],
  ['POST', /^\/oauth\/token$/, token],
  ['GET', /^\/oauth\/userinfo$/, (call) => json({ preferred_username: requireGrant(call).user })],
  ['GET', /^\/api\/whoami-v2$/, whoami],
];
