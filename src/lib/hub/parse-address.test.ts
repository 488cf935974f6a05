import { beforeAll, expect, test } from 'vitest';
import { setHubAccess } from '../bytes/access';
import { parseAddress } from './parse-address';

const SITE = 'https://huggingface.co/datasets/org/name';
const CONVERSION = 'refs/convert/parquet';

beforeAll(() => setHubAccess({ hubUrl: 'http://127.0.0.1:9/mirror' }));

test.for<[string, object]>([
  [' org/name ', {}],
  ['datasets/org/name', {}],
  ['org/name@v1.0', { revision: 'v1.0' }],
  ['org/name@~parquet', { revision: CONVERSION }],
  [`${SITE}/`, {}],
  [`${SITE}?library=datasets#card`, {}],
  ['hf.co/datasets/org/name', {}],
  ['http://127.0.0.1:9/mirror/datasets/org/name/tree/dev', { revision: 'dev' }],
  [`${SITE}/tree/main/data/en`, { revision: 'main', path: 'data/en' }],
  [`${SITE}/tree/refs%2Fconvert%2Fparquet/default`, { revision: CONVERSION, path: 'default' }],
  [`${SITE}/blob/refs/pr/12/a%20b.csv`, { revision: 'refs/pr/12', path: 'a b.csv' }],
  [`${SITE}/resolve/main/a.parquet?download=true`, { revision: 'main', path: 'a.parquet' }],
  [`${SITE}/raw/main/100%.txt`, { revision: 'main', path: '100%.txt' }],
  [`${SITE}/commit/abc123`, { revision: 'abc123' }],
  [`${SITE}/discussions/7/files`, { revision: 'refs/pr/7' }],
  [`${SITE}/viewer/20231101.en/train?p=2&row=241`, { config: '20231101.en', split: 'train', row: 241 }],
  [`${SITE}/viewer/default/test?p=3`, { config: 'default', split: 'test', row: 300 }],
  [`${SITE}/embed/viewer/default/train?row=0`, { config: 'default', split: 'train', row: 0 }],
  ['hf://datasets/org/name/data/a.jsonl', { path: 'data/a.jsonl' }],
  ['hf://datasets/org/name@refs/convert/parquet/en/train', { revision: CONVERSION, path: 'en/train' }],
  [
    'https://huggingface.co/datasets/squad/viewer/plain_text/train',
    { repo: { type: 'dataset', id: 'squad' }, config: 'plain_text', split: 'train' },
  ],
  ['https://huggingface.co/datasets/org/tree', { repo: { type: 'dataset', id: 'org/tree' } }],
  ['https://huggingface.co/org/name', { repo: { type: 'model', id: 'org/name' } }],
  ['hf://org/name', { repo: { type: 'model', id: 'org/name' } }],
])('%s', ([text, expected]) => {
  expect(parseAddress(text, 'dataset')).toEqual({
    kind: 'hub',
    repo: { type: 'dataset', id: 'org/name' },
    ...expected,
  });
});

test.for([
  'https://example.org/datasets/org/name',
  'https://huggingface.co.example.org/datasets/a/b',
  'http://127.0.0.1:9/mirrored/a/b',
])('%s is not the Hub', (url) => expect(parseAddress(url, 'dataset')).toEqual({ kind: 'url', url }));

test.for([
  ['two words', 'does not name a repository'],
  ['org/..', 'does not name a repository'],
  ['org/name?x=1', 'does not name a repository'],
  ['org/name/../../other', 'does not name a repository'],
  ['https://huggingface.co/datasets', 'does not name a repository'],
  ['s3://bucket/key', 'start with s3:'],
  ['https://', 'not a valid address'],
  ['https://me:secret@example.org/a.csv', 'https://example.org/a.csv: An address with a password'],
])('%s is refused', ([text, message]) => {
  expect(() => parseAddress(text, 'dataset')).toThrow(message);
});
