const FOLDER = 'batchglass-push';

export interface Spool {
  /** The same bytes, now on disk. Where the browser gives no room for them, the blob stays as it is. */
  store: (blob: Blob) => Promise<Blob>;
  discard: () => void;
}

/**
 * Keeps a push's shards in the browser's private file system, since all of them must exist before the first is named.
 * A lock marks a folder as in use, so that those of closed tabs can be told apart and removed.
 */
export async function openSpool(): Promise<Spool> {
  try {
    const name = `${FOLDER}-${crypto.randomUUID()}`;
    const root = await navigator.storage.getDirectory();
    const release = await new Promise<() => void>((granted, refused) => {
      navigator.locks.request(name, () => new Promise<void>((done) => granted(done))).catch(refused);
    });
    await removeAbandonedSpools();
    const folder = await root.getDirectoryHandle(name, { create: true });
    let fileCount = 0;
    async function write(blob: Blob): Promise<Blob> {
      const handle = await folder.getFileHandle(String(fileCount++), { create: true });
      await blob.stream().pipeTo(await handle.createWritable());
      return handle.getFile();
    }
    return {
      store: (blob) => write(blob).catch(() => blob),
      discard: () => void root.removeEntry(name, { recursive: true }).then(release, release),
    };
  } catch {
    return { store: async (blob) => blob, discard() {} };
  }
}

async function removeAbandonedSpools(): Promise<void> {
  const root = await navigator.storage.getDirectory();
  for await (const name of root.keys()) {
    if (!name.startsWith(FOLDER)) continue;
    const remove = (lock: Lock | null) => lock && root.removeEntry(name, { recursive: true }).catch(() => {});
    await navigator.locks.request(name, { ifAvailable: true }, remove);
  }
}
