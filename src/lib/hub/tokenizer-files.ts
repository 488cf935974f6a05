import { download } from '../bytes/download';
import type { RequestOptions } from '../bytes/request';
import { AppError, errorDetails } from '../errors';
import { SIDE_FILE_NAMES, TEMPLATE_FOLDER } from '../tokenizer/config';
import { CONVERSION_FILES, convertVocabulary, hasVocabulary } from '../tokenizer/vocabulary-files/convert';
import { filesAround, kindByName, kindOfBlob, otherTokenizerFile, withRankPattern } from '../tokenizer/kinds';
import type { MainKind } from '../tokenizer/kinds';
import { splitPatternChoice } from '../tokenizer/ranks/patterns';
import type { TokenizerSource } from '../tokenizer/types';
import { parseAddress, type HubAddress } from './parse-address';
import { repoFileUrl } from './repo';
import { fetchRepoInfo } from './repo-info';
import { cacheTokenizer, readCachedTokenizer, type CachedTokenizer } from './tokenizer-cache';

/** Several times the largest tokenizers in use. It stops a link to model weights early. */
const MAX_TOKENIZER_FILE_BYTES = 200e6;
/** In order of preference: `tokenizer.json` is what `AutoTokenizer` runs where a repository has both kinds. */
const MAIN_FILES = [
  'tokenizer.json',
  'tokenizer.model',
  'spiece.model',
  'sentencepiece.bpe.model',
  'tekken.json',
  'tiktoken.model',
];
/** After these, the copy from last time is better than nothing. */
const OUTAGES = ['network', 'rate-limited', 'server-error'];

type Options = RequestOptions & { maxBytes: number };

interface FetchOptions {
  signal?: AbortSignal;
  /** Gets the copy from last time while its server is asked whether that is current, as it most likely is. */
  onKept?: (source: TokenizerSource) => void;
}

/** Downloads a tokenizer by Hub id (`owner/name[@revision][/folder]`), Hub address or URL, and keeps it in the browser. */
export async function fetchTokenizer(id: string, { signal, onKept }: FetchOptions = {}): Promise<TokenizerSource> {
  const { address, pattern } = splitPatternChoice(id);
  const source = await fetchFiles(address, { signal, onKept: pattern ? undefined : onKept });
  return pattern ? withRankPattern(source, pattern) : source;
}

async function fetchFiles(idOrUrl: string, { signal, onKept }: FetchOptions): Promise<TokenizerSource> {
  const address = parseAddress(idOrUrl, 'model');
  const cacheKey =
    address.kind === 'url' ? address.url : repoFileUrl(address.repo, address.revision ?? '', address.path ?? '');
  const cached = await readCachedTokenizer(cacheKey);
  if (cached?.hasAllFiles) onKept?.(cached.source);
  const options: Options = { subject: idOrUrl, signal, maxBytes: MAX_TOKENIZER_FILE_BYTES };
  try {
    const fetched =
      address.kind === 'url' ? await fromUrl(address.url, options) : await fromHub(address, cached, options);
    // It is written while the tokenizer is built.
    void cacheTokenizer(cacheKey, fetched);
    return fetched.source;
  } catch (error) {
    if (!cached || !OUTAGES.includes(errorDetails(error).code ?? '')) throw error;
    // An older copy may lack the file that decides its class, so its results must not pass for the whole one's.
    const isWhole = cached.commit === undefined || cached.hasAllFiles;
    return isWhole ? cached.source : { ...cached.source, key: `${cached.source.key}#incomplete` };
  }
}

async function fromHub({ repo, revision, path }: HubAddress, cached: CachedTokenizer | undefined, options: Options) {
  const info = await fetchRepoInfo(repo, revision, { ...options, retry: cached ? 'never' : 'always' });
  const isCurrent = cached?.commit === info.sha;
  if (isCurrent && cached.hasAllFiles) return cached;

  const { findRepoFile, listNames } = await import('./list-files');
  const current = { ...repo, id: info.id };
  const { signal } = options;
  const named = path ? await findRepoFile(current, info.sha, path, signal) : undefined;
  const folder = named ? named.path.replace(/[^/]*$/, '') : path ? `${path}/` : '';
  const namesIn = (inner: string) => listNames(current, info.sha, { folder: inner.replace(/\/$/, ''), signal });
  const names = new Set(await namesIn(folder));
  const has = (file: string) => names.has(file);
  const mainName = MAIN_FILES.find(has) ?? Array.from(names).find((file) => /^tekken.*\.json$|\.tiktoken$/.test(file));
  const mainPath = named?.path ?? (mainName && folder + mainName);
  if (!mainPath && !hasVocabulary(has)) {
    throw new AppError({
      subject: options.subject,
      reason: 'There is no tokenizer.json, SentencePiece model, vocab.txt, or vocab.json with merges.txt here.',
      advice:
        'Name a tokenizer file by its address, or save one with AutoTokenizer’s save_pretrained and drop it here.',
    });
  }
  const kept: Record<string, Blob | undefined> = isCurrent && !cached.source.converted ? cached.source.files : {};
  // The files are kept here, so the browser's own cache would only hold them twice.
  const get = async (file: string) =>
    kept[file.slice(folder.length)] ??
    download(repoFileUrl(current, info.sha, file), { ...options, cache: 'no-store' });
  const templateNames = has(TEMPLATE_FOLDER) ? await namesIn(folder + TEMPLATE_FOLDER) : [];
  const templates = templateNames.filter((name) => name.endsWith('.jinja')).map((name) => `${TEMPLATE_FOLDER}/${name}`);
  const sideNames = [...(mainPath ? SIDE_FILE_NAMES : CONVERSION_FILES).filter(has), ...templates];
  const [main, ...sides] = await Promise.all([
    mainPath && get(mainPath),
    ...sideNames.map((name) => get(folder + name)),
  ]);
  const found = Object.fromEntries(sideNames.map((name, index) => [name, sides[index] as Blob]));
  const name = path ? `${repo.id}/${path}` : repo.id;
  const templateFiles = Object.fromEntries(templates.map((file) => [file, found[file]]));
  const made = main
    ? await filesAround(name, await mainFile(main, mainPath!, options.subject), found)
    : { files: { ...templateFiles, ...(await convertVocabulary(name, found)) }, converted: true };
  const key = `hub:${info.id}@${info.sha}/${mainPath ?? folder}`;
  return { commit: info.sha, hasAllFiles: true, source: { key, name, ...made } };
}

async function fromUrl(url: string, options: Options): Promise<CachedTokenizer> {
  // The browser's own cache keeps the bytes, and `no-cache` has it ask whether they are still current.
  const revalidating: Options = { ...options, cache: 'no-cache' };
  const main = await download(url, revalidating);
  const { host, pathname } = new URL(url);
  const found = await mainFile(main, pathname, options.subject);
  const sides: TokenizerSource['files'] = {};
  if (/\/tokenizer\.(json|model)$/.test(pathname)) {
    // Most servers have no config beside the file, and they say so in many ways: 403, 404, no CORS, an HTML page.
    const config = await download(new URL('tokenizer_config.json', url).href, {
      ...revalidating,
      retry: 'never',
    }).catch(() => options.signal?.throwIfAborted());
    if (config && (await firstCharacter(config)) === '{') sides['tokenizer_config.json'] = config;
  }
  const { sha256 } = await import('./hash');
  const key = `url:${await sha256(new Blob([main, ...Object.values(sides)]), options.signal)}`;
  const name = `${host}${pathname}`;
  return { source: { key, name, ...(await filesAround(name, found, sides)) } };
}

async function firstCharacter(file: Blob): Promise<string> {
  return (await file.slice(0, 256).text()).trimStart().charAt(0);
}

/** By content, since a server may answer any address with a page of its own. */
async function mainFile(file: Blob, path: string, subject: string): Promise<{ kind: MainKind; file: Blob }> {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const kind = await kindOfBlob(file);
  if (kind) return { kind, file };
  const other = otherTokenizerFile(name);
  if (other) throw other;
  const first = await firstCharacter(file);
  if (first === '{') return { kind: kindByName(name) === 'tekken.json' ? 'tekken.json' : 'tokenizer.json', file };
  const found =
    file.size === 0 ? 'The file is empty' : first === '<' ? 'This is a web page' : 'This is some other file';
  const advice = 'Give the address of a tokenizer.json, a SentencePiece model, a rank file or a tekken.json.';
  throw new AppError({ subject, reason: `${found}, not a tokenizer.`, advice });
}
