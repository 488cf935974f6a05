/** A `fetch` for one PUT that reports the bytes sent, which only XMLHttpRequest can do. */
export function uploadFetch(onProgress: (sentBytes: number) => void) {
  return (url: string, init: RequestInit): Promise<Response> => {
    if (typeof XMLHttpRequest === 'undefined') return fetch(url, init);
    const { signal, headers, body } = init;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const upload = new XMLHttpRequest();
      const abort = () => upload.abort();
      upload.open('PUT', url);
      for (const [name, value] of new Headers(headers)) upload.setRequestHeader(name, value);
      upload.upload.addEventListener('progress', ({ loaded }) => onProgress(loaded));
      upload.addEventListener('loadend', () => {
        signal?.removeEventListener('abort', abort);
        const { status } = upload;
        if (status === 0) return reject(new TypeError('The upload was cut off'));
        const tag = upload.getResponseHeader('ETag');
        resolve(new Response(upload.responseText || null, { status, headers: tag ? { ETag: tag } : {} }));
      });
      signal?.addEventListener('abort', abort);
      upload.send(body as Blob);
    });
  };
}
