import { AppError } from '../../../errors';
import type { Value, ValueMap } from '../../../table/value';
import { STRING, widenScalar } from '../shape';
import type { Plan, Syntax } from '../syntax';
import { bareCell, cellKind, convertCell } from './cells';
import { parseFields, splitRecords } from './records';

export function csvSyntax({ options, names }: Plan): Syntax {
  const { delimiter = ',', quoted = true, trim = false, decimal = '.', thousands = false, inferTypes } = options;
  const dialect = { delimiter, quoted, trim };
  const bare = (cell: Value) => bareCell(cell as string, decimal, thousands);
  return {
    split: (bytes, isLast) => splitRecords(bytes, isLast, dialect),
    parse(record, notice) {
      const fields = parseFields(record, dialect);
      if (fields.length > names.length && fields.slice(names.length).some(Boolean)) {
        throw new AppError({
          reason: `The row has ${fields.length} fields, and the table has ${names.length} columns.`,
        });
      }
      if (fields.length < names.length) notice('short-row');
      const cells: ValueMap = new Map();
      for (let index = 0; index < fields.length && index < names.length; index++)
        cells.set(names[index]!, fields[index]!);
      return cells;
    },
    widen(shape, cell) {
      if (shape.kind === 'string' || !cell) return shape;
      return (inferTypes && widenScalar(shape, cellKind(bare(cell), decimal))) || STRING;
    },
    convert: (shape, cell) => (shape.kind === 'string' ? cell : convertCell(shape, bare(cell))),
  };
}
