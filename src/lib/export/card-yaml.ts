import { isMap, isSeq, Pair, parseDocument, Scalar, visit, YAMLMap, YAMLSeq, type Document, type Node } from 'yaml';
import { AppError } from '../errors';

export interface Card {
  /** Every scalar is read as text and keeps its quoting, so that whatever we do not touch keeps its meaning. */
  header: Document<YAMLMap>;
  prose: string;
}

const FRONT_MATTER = /^\uFEFF?\s*---[ \t]*\r?\n(?:([^]*?)\r?\n)??---[ \t]*(?:\r?\n|$)/;
/** Words that YAML 1.1, which Python reads, takes for something other than text. */
const RESERVED_WORDS = /^(y|n|yes|no|on|off|true|false|null)$/i;

export function parseCard(text: string): Card {
  const match = FRONT_MATTER.exec(text);
  const header: Document = parseDocument(match?.[1] ?? '', { schema: 'failsafe', logLevel: 'silent' });
  header.contents ??= new YAMLMap();
  const problem =
    header.errors[0]?.message.split('\n')[0] ?? (isMap(header.contents) ? undefined : 'It is not a mapping');
  if (problem) {
    const reason = `Its YAML header cannot be read: ${problem.replace(/:$/, '')}.`;
    throw new AppError({ subject: 'README.md', reason, advice: 'Mend it on the Hub, or push to another repository.' });
  }
  expandAliases(header);
  return { header: header as Document<YAMLMap>, prose: text.slice(match?.[0].length ?? 0) };
}

/** Python writes a repeated value as an alias, which would break, or change too, when its original is replaced. */
function expandAliases(header: Document): void {
  // This throws where aliases multiply beyond reason, or contain themselves.
  JSON.stringify(header.toJS());
  visit(header, { Alias: (_, alias) => Object.assign(alias.resolve(header)!.clone() as Node, { anchor: undefined }) });
}

export function formatCard({ header, prose }: Card): string {
  const yaml = header.toString({ indentSeq: false, lineWidth: 0, doubleQuotedAsJSON: true });
  // JSON leaves these as they are, but YAML 1.1 refuses them or takes them for line breaks.
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const escaped = yaml.replace(/"(?:[^"\\\n]|\\.)*"/g, (quoted) =>
    quoted.replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, escape),
  );
  return `---\n${escaped}---\n${prose}`;
}

/** Text is quoted unless it is plainly a word or a path. */
export function toNode(value: unknown): Node {
  if (Array.isArray(value)) return Object.assign(new YAMLSeq(), { items: value.map(toNode) });
  if (typeof value === 'object' && value !== null) {
    const items = Object.entries(value).map(([key, item]) => new Pair(toNode(key), toNode(item)));
    return Object.assign(new YAMLMap(), { items });
  }
  const plain = typeof value !== 'string' || (/^[a-z_][\w./*-]*$/i.test(value) && !RESERVED_WORDS.test(value));
  return Object.assign(new Scalar(String(value)), { type: plain ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE });
}

/** The mappings under `key`, which may hold one or a list of them. */
export function entriesOf(parent: YAMLMap | null | undefined, key: string): YAMLMap[] {
  const node = parent?.get(key, true);
  return (isSeq(node) ? node.items : [node]).filter((item) => isMap(item));
}

function setEntries(parent: YAMLMap, key: string, entries: YAMLMap[]): void {
  const node = parent.get(key, true);
  if (isSeq(node)) node.items = entries;
  else parent.set(key, Object.assign(new YAMLSeq(), { items: entries }));
}

/** The entry under `key` whose `nameKey` is `name`, added if it is missing. An entry without one is named `default`. */
export function ensureEntry(parent: YAMLMap, key: string, nameKey: string, name: string): YAMLMap {
  const entries = entriesOf(parent, key);
  const found = entries.find((entry) => (entry.get(nameKey) ?? 'default') === name);
  if (found) return found;
  for (const entry of entries)
    if (!entry.has(nameKey)) entry.items.unshift(new Pair(toNode(nameKey), toNode('default')));
  const added = toNode({ [nameKey]: name }) as YAMLMap;
  setEntries(parent, key, [...entries, added]);
  return added;
}
