import { openUrls } from '../../lib/hub/url-files';
import type { JobContext } from '../protocol';

/** A download reports every chunk, which is more often than the page can draw. */
const UPDATE_EVERY_MS = 100;

export function open(texts: string[], { signal, update }: JobContext<{ loadedBytes: number; totalBytes?: number }>) {
  let updatedMs = 0;
  return openUrls(texts, {
    signal,
    onDownload(loadedBytes, totalBytes) {
      if (Date.now() - updatedMs < UPDATE_EVERY_MS) return;
      updatedMs = Date.now();
      update({ loadedBytes, totalBytes });
    },
  });
}
