import { sortDrop, type SortedDrop } from '../../lib/dataset/sort-drop';
import type { TableFile } from '../../lib/table/types';

export function sort({ files, folderName }: { files: TableFile[]; folderName: string }): Promise<SortedDrop> {
  return sortDrop(files, folderName);
}
