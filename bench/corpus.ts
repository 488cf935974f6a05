// The benchmark corpus: about 87 MB of prose and code in five languages, taken from Debian 12's packages.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';

const CORPUS_PATH = resolve(import.meta.dirname, '../.cache/bench/corpus.jsonl');
/** A dictionary or a fortune file is one huge file, so it is cut into documents of about this many characters. */
const DOCUMENT_LENGTH = 4000;

interface Source {
  debianPackage: string;
  files: RegExp;
  /** Where a file may be cut. Without it, a file is one document. */
  cutAt?: string;
  maxBytes?: number;
}

const FORTUNES = { files: /games\/fortunes\/.*(?<!\.dat)$/, cutAt: '\n%\n' };
const SOURCES: Source[] = [
  { debianPackage: 'dict-gcide', files: /gcide\.dict\.dz$/, cutAt: '\n\n', maxBytes: 20e6 },
  { debianPackage: 'linux-doc-6.1', files: /Documentation\/.*\.rst\.gz$/, maxBytes: 24e6 },
  { debianPackage: 'python3.11-doc', files: /_sources\/.*\.txt$/ },
  { debianPackage: 'libpython3.11-stdlib', files: /\.py$/ },
  { debianPackage: 'golang-1.19-src', files: /src\/(?!cmd\/|vendor\/).*(?<!_test)\.go$/, maxBytes: 12e6 },
  { debianPackage: 'manpages-ja', files: /man\/ja\/.*\.gz$/, maxBytes: 6e6 },
  { debianPackage: 'fortunes-zh', ...FORTUNES },
  { debianPackage: 'fortunes-ru', ...FORTUNES },
  { debianPackage: 'fortunes-de', ...FORTUNES },
];

/** Downloads and unpacks a package without installing it, and returns the folder of its files. */
function unpack(debianPackage: string, scratch: string): string {
  const folder = join(scratch, debianPackage);
  mkdirSync(folder);
  try {
    execFileSync('apt-get', ['download', '-qq', debianPackage], { cwd: folder, stdio: 'pipe' });
  } catch (cause) {
    const advice = 'The benchmark corpus needs the package lists of Debian 12: run "apt-get update" there.';
    throw new Error(`${debianPackage} could not be downloaded. ${advice}`, { cause });
  }
  execFileSync('dpkg-deb', ['--extract', readdirSync(folder)[0]!, 'files'], { cwd: folder });
  return join(folder, 'files');
}

function* documents(folder: string, { files, cutAt }: Source): Generator<string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => files.test(path.slice(folder.length)));
  for (const path of paths.sort()) {
    const bytes = readFileSync(path);
    const text = (/\.[gd]z$/.test(path) ? gunzipSync(bytes) : bytes).toString('utf8');
    for (let start = 0; start < text.length;) {
      const cut = cutAt ? text.indexOf(cutAt, start + DOCUMENT_LENGTH) : -1;
      const end = cut < 0 ? text.length : cut + 1;
      yield text.slice(start, end);
      start = end;
    }
  }
}

function* corpusLines(scratch: string): Generator<string> {
  const seen = new Set<string>();
  for (const source of SOURCES) {
    let byteCount = 0;
    for (const text of documents(unpack(source.debianPackage, scratch), source)) {
      if (byteCount >= (source.maxBytes ?? Infinity)) break;
      if (seen.has(text)) continue;
      seen.add(text);
      byteCount += Buffer.byteLength(text);
      yield `${JSON.stringify({ text, source: source.debianPackage })}\n`;
    }
  }
}

/** The path of a JSON Lines file of `{text, source}`: the one that `BATCHGLASS_CORPUS` names, or ours, built once. */
export async function benchmarkCorpus(): Promise<string> {
  if (process.env.BATCHGLASS_CORPUS) return resolve(process.env.BATCHGLASS_CORPUS);
  if (existsSync(CORPUS_PATH)) return CORPUS_PATH;
  mkdirSync(dirname(CORPUS_PATH), { recursive: true });
  const scratch = mkdtempSync(`${CORPUS_PATH}.building-`);
  try {
    await writeFile(join(scratch, 'corpus'), corpusLines(scratch));
    await rename(join(scratch, 'corpus'), CORPUS_PATH);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return CORPUS_PATH;
}
