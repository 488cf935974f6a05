type Exports = Record<string, (input: unknown, files: File[]) => unknown>;

self.addEventListener('message', async ({ data }: MessageEvent<{ name: string; input: unknown; files: File[] }>) => {
  try {
    const address = new URL('module.js', location.href).href;
    const exports = (await import(/* @vite-ignore */ address)) as Exports;
    self.postMessage({ output: await exports[data.name]!(data.input, data.files) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.stack : String(error) });
  }
});
