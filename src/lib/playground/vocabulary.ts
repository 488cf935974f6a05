import type { Tokenizer } from '../tokenizer/types';
import { showToken, type ShownToken } from './spans';

export type VocabularySort = 'id' | 'token' | 'bytes' | 'frequency';

export interface VocabularyQuery {
  /** Part of a token as it reads or as it is spelled, or an id. */
  search: string;
  sort: VocabularySort;
  descending: boolean;
  onlyUnused: boolean;
  /** By id: how often it occurs in the dataset. */
  frequencies?: Float64Array;
}

export interface VocabularyEntry extends ShownToken {
  spelling: string;
  byteCount: number;
}

interface Listing {
  ids: Uint32Array;
  labels: string[];
  byteCounts: Uint32Array;
  /** Sorting a million strings takes a second, so it is done once. */
  idsByLabel?: Uint32Array;
}

const listings = new WeakMap<Tokenizer, Listing>();

function listingOf(tokenizer: Tokenizer): Listing {
  let listing = listings.get(tokenizer);
  if (!listing) {
    const { vocabSize } = tokenizer.info;
    const ids = new Uint32Array(vocabSize).map((_, id) => id).filter((id) => tokenizer.idToToken(id) !== undefined);
    listing = { ids, labels: Array.from({ length: vocabSize }, () => ''), byteCounts: new Uint32Array(vocabSize) };
    for (const id of ids) {
      listing.labels[id] = showToken(tokenizer, id, id).label;
      listing.byteCounts[id] = tokenizer.tokenBytes(id).length;
    }
    listings.set(tokenizer, listing);
  }
  return listing;
}

/** The ids that match, in order. Ties keep the order of their ids. */
export function queryVocabulary(
  tokenizer: Tokenizer,
  { search, sort, descending, onlyUnused, frequencies }: VocabularyQuery,
): Uint32Array {
  const listing = listingOf(tokenizer);
  const { labels, byteCounts } = listing;
  const byLabel = (left: number, right: number) =>
    labels[left]! < labels[right]! ? -1 : Number(labels[left] !== labels[right]);
  const ordered = sort === 'token' ? (listing.idsByLabel ??= listing.ids.toSorted(byLabel)) : listing.ids;
  const needle = search.toLowerCase();
  const searchedId = /^\d+$/.test(search) ? Number(search) : undefined;
  const matches = (id: number) =>
    !search ||
    id === searchedId ||
    labels[id]!.toLowerCase().includes(needle) ||
    tokenizer.idToToken(id)!.includes(search);
  const found = ordered.filter((id) => !(onlyUnused && frequencies?.[id]) && matches(id));
  const keys = sort === 'bytes' ? byteCounts : sort === 'frequency' ? frequencies : undefined;
  if (!keys) return descending ? found.reverse() : found;
  const sign = descending ? -1 : 1;
  return found.sort((left, right) => sign * (keys[left]! - keys[right]!) || left - right);
}

export function vocabularyEntries(tokenizer: Tokenizer, ids: readonly number[]): VocabularyEntry[] {
  return ids.map((id) => ({
    ...showToken(tokenizer, id, id),
    spelling: tokenizer.idToToken(id) ?? '',
    byteCount: tokenizer.tokenBytes(id).length,
  }));
}
