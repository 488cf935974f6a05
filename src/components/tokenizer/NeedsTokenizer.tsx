import { Type } from 'lucide-react';
import type { ReactNode } from 'react';
import { updateRecipe } from '../../state/recipe';
import { chooseTokenizer, useTokenizer } from '../../state/tokenizer';
import { Button } from '../ui/Button';
import { EmptyState } from '../ui/layout';
import { TOKENIZER_PRESETS } from './presets';

const OFFERED_PRESETS = 3;

/** For a view that has no tokenizer to work with. `children` says what it would do with one. */
export function NeedsTokenizer({ children }: { children: ReactNode }) {
  const loading = useTokenizer((state) => state.loading);
  const actions = (
    <>
      {TOKENIZER_PRESETS.slice(0, OFFERED_PRESETS).map(({ id }) => (
        <Button key={id} title={id} onClick={() => chooseTokenizer(id)}>
          {id.split('/')[1]}
        </Button>
      ))}
      <Button onClick={() => updateRecipe('view', { name: 'train' })}>Make your own</Button>
    </>
  );
  return (
    <EmptyState icon={<Type />} title={loading ? `Loading ${loading}…` : 'Choose a tokenizer'} actions={actions}>
      {children} Pick one here, name any Hub model in the menu above, or drop a tokenizer.json.
    </EmptyState>
  );
}
