export type Literal = null | undefined | boolean | number | bigint | string | readonly Literal[];

const LINE_CHARS = 100;

/** A Python literal. This is the only way that a user's text enters a script: every escape of JSON is one of Python's. */
export function literal(value: Literal): string {
  if (value === null || value === undefined) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number' && !Number.isFinite(value)) return `float("${value}")`;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  // Characters that would make the line look like other code than it is are spelled out.
  const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  if (typeof value === 'string')
    return JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/g, spell);

  const lines = [''];
  for (const item of value.map(literal)) {
    if (lines.at(-1) && lines.at(-1)!.length + item.length > LINE_CHARS) lines.push('');
    lines[lines.length - 1] += `${item}, `;
  }
  return lines.length === 1
    ? `[${lines[0]!.slice(0, -2)}]`
    : `[\n${lines.map((line) => `    ${line.trimEnd()}\n`).join('')}]`;
}
