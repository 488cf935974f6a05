import type { IncomingHttpHeaders, IncomingMessage, RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { json, Refusal, type Answer, type HubState, type Route, type Call } from './context';

export type Host = 'hub' | 'cdn';

export interface LoggedRequest {
  host: Host;
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
}

export interface Fault {
  /** Tested against `{method} {path}`, on both hosts. Preflights are never failed. */
  on: RegExp;
  /** A status; `cut` drops the connection before the request acts, and `cut-after` once it has; `hang` never answers. */
  with: number | 'cut' | 'cut-after' | 'hang';
  /** Every time by default. */
  times?: number;
  /** The wait that a 429 or a 5xx asks for, in its JSON body. */
  retryAfterSeconds?: number;
}

export interface Traffic {
  requests: LoggedRequest[];
  faults: Fault[];
}

// `RateLimit` is missing on purpose: the Hub sends it, but does not let a page read it.
const HUB_EXPOSED =
  'X-Repo-Commit,X-Request-Id,X-Error-Code,X-Error-Message,X-Total-Count,ETag,Link,Accept-Ranges,Content-Range,X-Linked-Size,X-Linked-ETag,X-Xet-Hash';

function commonHeaders(host: Host, { headers }: IncomingMessage): Record<string, string> {
  if (host === 'cdn') {
    return { 'Access-Control-Allow-Origin': '*', 'Access-Control-Expose-Headers': 'Content-Range,Accept-Ranges,ETag' };
  }
  return {
    'Access-Control-Allow-Origin': headers.origin ?? '*',
    'Access-Control-Expose-Headers': HUB_EXPOSED,
    'Cross-Origin-Opener-Policy': 'same-origin',
    Vary: 'Origin',
  };
}

function preflight(host: Host, { headers }: IncomingMessage): Answer {
  const method = headers['access-control-request-method'] ?? '';
  // The download CDN's preflights have been seen to fail, so a reader must not need one.
  if (host === 'cdn' && method !== 'PUT') return { status: 403 };
  const allowed = headers['access-control-request-headers'] ?? '';
  return { status: 204, headers: { 'Access-Control-Allow-Methods': method, 'Access-Control-Allow-Headers': allowed } };
}

function takeFault(faults: Fault[], line: string): Fault | undefined {
  const fault = faults.find(({ on, times }) => times !== 0 && on.test(line));
  if (fault?.times) fault.times--;
  return fault;
}

function injected(status: number, retryAfter?: number): Answer {
  const headers: Record<string, string> = status === 429 ? { RateLimit: `"api";r=0;t=${retryAfter ?? 1}` } : {};
  return json({ error: `Injected ${status}`, retryAfter }, status, headers);
}

async function route(state: HubState, routes: Route[], request: IncomingMessage, body: Buffer): Promise<Answer> {
  const { headers, method = 'GET' } = request;
  const url = new URL(request.url!, state.url);
  const grant = state.tokens.get(headers.authorization?.replace(/^Bearer /, '') ?? '');
  try {
    for (const [routeMethod, pattern, handle] of routes) {
      const match = routeMethod === (method === 'HEAD' ? 'GET' : method) && pattern.exec(url.pathname);
      if (!match) continue;
      const groups = Object.entries(match.groups ?? {}).filter(([, value]) => value !== undefined);
      const params = Object.fromEntries(
        groups.map(([name, value]) => [name, decodeURIComponent(value)]),
      ) as Call['params'];
      return await handle({ state, method, url, headers, body, params, grant });
    }
    throw new Refusal(404, `No route for ${method} ${url.pathname}`);
  } catch (error) {
    return (error instanceof Refusal ? error : new Refusal(400, String(error))).answer;
  }
}

/** Logs each request, applies CORS and the injected faults, and passes the rest to the routes. */
export function serve(host: Host, routes: Route[], state: HubState, traffic: Traffic): RequestListener {
  return async (request, response) => {
    const { method = 'GET', url: path = '/', headers } = request;
    traffic.requests.push({ host, method, path, headers });
    const body = await buffer(request).catch(() => undefined);
    const fault = method === 'OPTIONS' ? undefined : takeFault(traffic.faults, `${method} ${path}`);
    if (fault?.with === 'hang') return;
    if (!body || fault?.with === 'cut') return void response.destroy();

    let answer: Answer;
    if (method === 'OPTIONS') answer = preflight(host, request);
    else if (typeof fault?.with === 'number') answer = injected(fault.with, fault.retryAfterSeconds);
    else answer = await route(state, routes, request, body);
    if (fault?.with === 'cut-after') return void response.destroy();

    const length = { 'Content-Length': Buffer.byteLength(answer.body ?? '') };
    response.writeHead(answer.status ?? 200, { ...commonHeaders(host, request), ...length, ...answer.headers });
    response.end(answer.body);
  };
}
