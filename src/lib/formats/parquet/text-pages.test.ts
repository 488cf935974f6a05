import { Utf8 } from 'apache-arrow';
import { expect, test } from 'vitest';
import { countingSource, goldenBytes, goldenCells } from '../../../../testing/tables';
import { valueReader } from '../../table/read-values';
import { loadDecoders } from './decoders';
import { parseChunks, readFooter } from './footer';
import { splitPages } from './page-header';
import { decodeText } from './text-pages';

// Declining is always correct, so the other tests would not notice if this path declined everything.
test.each(['pages-v1.parquet', 'pages-v2.parquet', 'pages-indexed.parquet'])(
  'the quick path takes the text of %s',
  async (name) => {
    const source = countingSource(name, goldenBytes(name));
    const footer = await readFooter(source);
    const { start, end, codec } = parseChunks(footer.rowGroups[0]!, footer, source)[1]!;
    const data = await source.read(start, end);
    const leaf = { codec, firstRow: 0, data, pages: splitPages(data) };
    const read = valueReader(decodeText(await loadDecoders(), footer.columns[1]!, new Utf8(), leaf, 5, 190)!);
    expect(Array.from({ length: 185 }, (_, at) => JSON.stringify(read(at)))).toEqual(
      goldenCells(name).text!.slice(5, 190),
    );
  },
);
