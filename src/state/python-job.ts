import { planJob, type PythonJob } from '../lib/export/python/job';
import { freeColumnName } from './derived';
import { useRecipe } from './recipe';
import { useSelection } from './selection';
import type { Setup } from './sequences-setup';

/** The job that gives the sequences of this setup, over the current view. */
export function currentPythonJob({ table, tokenizer, text, rules }: Setup): PythonJob {
  const { source, query } = useRecipe.getState();
  const { ascending, complete } = useSelection.getState();
  const viewRowIds = complete ? (ascending ?? undefined) : undefined;
  return planJob({
    source,
    query,
    viewRowIds,
    table: { ...table, files: table.descriptor.files },
    tokensName: freeColumnName('tokens'),
    tokenizer,
    text,
    rules,
  });
}
