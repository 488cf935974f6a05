// A batch lists its arrays and their buffers depth first. This finds each field's.
import { DataType, type Field, Type, UnionMode } from 'apache-arrow';
import { hasOffsets } from '../../table/null-data';
import { Damage } from '../damage';
import type { BatchHeader } from './messages';
import type { DecodedSchema, StoredLayout } from './schema';

export interface ArrayPlace {
  type: DataType;
  layout: StoredLayout['kind'] | undefined;
  length: number;
  nullCount: number;
  /** Its first buffer. Its children's buffers follow its own, up to `bufferEnd`. */
  buffer: number;
  bufferEnd: number;
  variadicCount: number;
  children: ArrayPlace[];
}

function ownBufferCount(type: DataType, layout: StoredLayout | undefined, isVersion5: boolean): number {
  if (layout?.kind === 'run-ends') return isVersion5 ? 0 : 1;
  if (DataType.isDictionary(type)) return 2;
  if (layout) return 3;
  if (type.typeId === Type.Null) return 0;
  if (DataType.isUnion(type)) return (type.mode === UnionMode.Dense ? 2 : 1) + (isVersion5 ? 0 : 1);
  // Validity, then offsets if it has them, then values unless those are in children.
  return 1 + Number(hasOffsets(type)) + Number(!type.children);
}

export function placeArrays(fields: Field[], layouts: DecodedSchema['layouts'], header: BatchHeader): ArrayPlace[] {
  let [nextNode, nextBuffer, nextVariadic] = [0, 0, 0];

  function place(field: Field): ArrayPlace {
    const type: DataType = field.type;
    const layout = layouts.get(field);
    const node = header.nodes[nextNode++];
    if (!node || node.length < 0) throw new Damage('a batch does not match the schema');
    const isView = !layout && (type.typeId === Type.Utf8View || type.typeId === Type.BinaryView);
    const variadicCount = isView ? (header.variadicCounts[nextVariadic++] ?? 0) : 0;
    const buffer = nextBuffer;
    nextBuffer += ownBufferCount(type, layout, header.isVersion5) + variadicCount;
    if (variadicCount < 0 || nextBuffer > header.buffers.length) throw new Damage('a batch does not match the schema');
    const ownChildren = DataType.isDictionary(type) ? [] : (type.children ?? []);
    const children = (layout?.kind === 'run-ends' ? [layout.runEnds, layout.values] : ownChildren).map(place);
    return { type, layout: layout?.kind, ...node, buffer, bufferEnd: nextBuffer, variadicCount, children };
  }

  return fields.map(place);
}
