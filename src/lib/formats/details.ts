import type { Schema } from 'apache-arrow';
import { formatCount } from '../format';
import type { DetailSection } from '../table/types';

const MAX_DETAIL_ROWS = 1000;
const MAX_METADATA_CHARACTERS = 300;

/** Keeps a long list from stalling the page. The title says when rows were left out. */
export function shortened({ title, header, rows }: DetailSection): DetailSection {
  if (rows.length <= MAX_DETAIL_ROWS) return { title, header, rows };
  const count = `first ${formatCount(MAX_DETAIL_ROWS)} of ${formatCount(rows.length)}`;
  return { title: `${title} (${count})`, header, rows: rows.slice(0, MAX_DETAIL_ROWS) };
}

export function metadataSection({ metadata }: Schema): DetailSection[] {
  const rows = Array.from(metadata, ([key, value]) => [
    key,
    value.length > MAX_METADATA_CHARACTERS ? `${value.slice(0, MAX_METADATA_CHARACTERS)}…` : value,
  ]);
  return rows.length === 0 ? [] : [shortened({ title: 'Metadata', header: ['Key', 'Value'], rows })];
}
