import { openForQuery, runQuery, summaryOf } from '../../testing/query';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { useDataset } from './dataset';
import { putDerived, removeDerived } from './derived';
import { addFilter, clearQuery, invertFilter, setSort } from './query';
import { useQueryRun } from './query-run';
import { updateRecipe, useRecipe } from './recipe';
import { useSelection } from './selection';

const LINES = [
  String.raw`{"text": "red", "any": {"note": "caf\u00e9 \"x\"", "n": 10}}`,
  '{"text": "green", "any": 9007199254740993}',
  '{"text": "red", "any": [{"n": 2}, {"n": "ten"}]}',
  '{"text": null, "any": "note"}',
  '{"text": "blue", "any": 9007199254740992}',
  '{"text": "red", "any": null}',
];
const table = await openForQuery(new File([LINES.join('\n')], 'rows.jsonl'));

const derived = (name: string, type: object, values: ArrayLike<number>, rest = {}) => ({
  name,
  type,
  typeName: '',
  values,
  key: 'a',
  complete: true,
  ...rest,
});
const tokens = derived('tokens', { kind: 'integer' }, Int32Array.of(5, 900, -1, 0, 700, 5), { nullValue: -1 });

describe('a column of mixed JSON', () => {
  test.each([
    ['finds an escaped character', { search: 'CAFÉ' }, [0]],
    ['finds quotes inside a string, and not around it', { search: '"' }, [0]],
    ['does not search keys', { search: 'note' }, [3]],
    ['filters by a key, through lists', { filters: [{ kind: 'range', column: 'any', path: ['n'], max: 5 }] }, [2]],
    ['tells large integers apart', { filters: [{ kind: 'oneOf', column: 'any', values: ['9007199254740993'] }] }, [1]],
    ['has nulls', { filters: [{ kind: 'null', column: 'any' }] }, [5]],
    ['sorts numbers, then strings, then the rest', { sort: { column: 'any' } }, [4, 1, 3, 2, 0, 5]],
  ])('%s', async (_, query, rowIds) => {
    expect(await runQuery(table, query)).toEqual(rowIds);
  });
});

describe('derived columns', () => {
  const outcome = derived('outcome', { kind: 'label', names: ['same', 'regressed'] }, Uint8Array.of(0, 1, 0, 0, 1, 0));
  const change = derived('change', { kind: 'float' }, Float64Array.of(0.5, NaN, -1, 0, 2, NaN), { nullValue: NaN });
  const findings = derived('findings', { kind: 'integer' }, Uint32Array.of(1, 2, 3, 0, 2 ** 31, 4), { hidden: true });
  const all = [tokens, outcome, change, findings];

  test.each([
    [{ search: 'gre' }, [1, 4]],
    [{ search: '00', searchColumns: ['tokens'] }, [1, 4]],
    [{ search: 'red', filters: [{ kind: 'range', column: 'tokens', max: 5 }] }, [0, 5]],
    [{ filters: [{ kind: 'oneOf', column: 'outcome', values: ['regressed'] }] }, [1, 4]],
    [{ filters: [{ kind: 'null', column: 'change' }] }, [1, 5]],
    [{ filters: [{ kind: 'flags', column: 'findings', mask: 2 ** 31 + 2, invert: true }] }, [0, 3, 5]],
    [{ filters: [{ kind: 'duplicates', column: 'tokens' }] }, [0, 5]],
    [{ sort: { column: 'tokens', descending: true } }, [1, 4, 0, 5, 3, 2]],
    [{ search: 'red', sort: { column: 'change' } }, [2, 0, 5]],
  ])('answer %j', async (query, rowIds) => {
    expect(await runQuery(table, query, all)).toEqual(rowIds);
  });

  test('are summarised', async () => {
    expect(await summaryOf(table, 'tokens', all)).toMatchObject({
      rowCount: 6,
      nullCount: 1,
      values: { min: 0, max: 900, sum: 1610 },
    });
  });
});

describe('the selection', () => {
  const expectRows = (rowIds: number[] | null, complete: boolean) =>
    vi.waitFor(() => {
      const selection = useSelection.getState();
      expect([
        selection.rowIds && Array.from(selection.rowIds),
        selection.complete,
        useQueryRun.getState().phase,
      ]).toEqual([rowIds, complete, 'idle']);
    }, 20_000);
  const long = { kind: 'range', column: 'tokens', min: 512 } as const;

  beforeEach(() => {
    clearQuery();
    removeDerived('tokens');
    useDataset.setState({ table });
  });

  test('belongs to the newest query', async () => {
    updateRecipe('query', { search: 'red' });
    updateRecipe('query', { search: 'blue' });
    await expectRows([4], true);
    clearQuery();
    await expectRows(null, true);
  });

  test('waits for a column, shows its known rows, and follows it when it is computed again', async () => {
    addFilter(long);
    await expectRows(null, false);
    let knownCount = 2;
    putDerived({ ...tokens, complete: false, isKnown: (rowId) => rowId < knownCount });
    await expectRows([1], false);
    knownCount = 5;
    putDerived({ ...tokens, complete: false, isKnown: (rowId) => rowId < knownCount });
    await expectRows([1, 4], false);
    putDerived(tokens);
    await expectRows([1, 4], true);
    const { key } = useSelection.getState();
    putDerived({ ...tokens, key: 'b', values: Int32Array.of(600, 0, 0, 0, 0, 0) });
    await expectRows([0], true);
    expect(useSelection.getState().key).toBe(key);
  });

  test('an inverted filter passes no row whose value is not known yet', async () => {
    putDerived({ ...tokens, complete: false, isKnown: (rowId) => rowId < 2 });
    addFilter(long);
    invertFilter(long);
    expect(useRecipe.getState().query.filters).toEqual([{ ...long, invert: true }]);
    await expectRows([0], false);
  });

  test('is never complete while a part of the query is left out', async () => {
    setSort({ column: 'text', descending: false });
    updateRecipe('query', { search: '(', regex: true });
    await expectRows([4, 1, 0, 2, 5, 3], false);
    expect(useQueryRun.getState().searchProblem).toContain('not a valid regular expression');
  });
});
