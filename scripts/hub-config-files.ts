import type { Plugin } from 'vite';

/** Writes `config.json`, the same-origin file from which the page learns the Hub's address and its OAuth client id. */
export function hubConfigFiles(): Plugin {
  return {
    name: 'hub-config-files',
    generateBundle() {
      const config = { hubUrl: process.env.HF_ENDPOINT, oauthClientId: process.env.HF_OAUTH_CLIENT_ID };
      this.emitFile({ type: 'asset', fileName: 'config.json', source: JSON.stringify(config) });
    },
  };
}
