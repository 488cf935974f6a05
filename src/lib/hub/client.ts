import { getHubAccess } from '../bytes/access';
import { bodyBytes } from '../bytes/body';
import { responseError } from '../bytes/http-errors';
import { request, type RequestOptions } from '../bytes/request';

/**
 * The options that make `@huggingface/hub` use our requests: our retries, our errors, and the token for the Hub's
 * origin only, which the library would also send to wherever a `Link` header points.
 */
export function clientOptions(options: RequestOptions | ((url: string) => RequestOptions)) {
  const hubFetch: typeof fetch = (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const ours = typeof options === 'function' ? options(url) : options;
    const signal = AbortSignal.any([ours.signal, init?.signal].filter((given) => given != null));
    return request(url, { cache: 'no-store', ...init, ...ours, signal }, async (response) => {
      if (!response.ok) throw await responseError(response, url, ours.subject);
      const body = await bodyBytes(response);
      return new Response(body.byteLength > 0 ? body : null, response);
    });
  };
  // The library's types insist on a token. An empty one makes it add none.
  return { hubUrl: getHubAccess().hubUrl, fetch: hubFetch, accessToken: '' };
}
