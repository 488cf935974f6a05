import { useState, type ComponentProps } from 'react';
import { formatCount } from '../../lib/format';
import { Checkbox, TextField } from './fields';

const MAX_LISTED = 200;

interface CheckListProps extends Omit<ComponentProps<'div'>, 'onChange'> {
  names: readonly string[];
  /** What each name is the name of. */
  noun?: string;
  /** The names that differ from the rest. A long list shows them too, wherever they stand. */
  marked: readonly string[];
  /** A marked name is the one without a tick. */
  inverted?: boolean;
  onChange: (name: string, checked: boolean) => void;
  /** Offers the field for a short list too, and puts the focus in it when its popover opens. */
  findFirst?: boolean;
  boxProps?: (name: string) => Partial<ComponentProps<typeof Checkbox>> | undefined;
}

/** A checkbox for each name. Drawing thousands blocks the page, so a long list is cut, and a field finds the rest. */
export function CheckList({
  names,
  noun = 'column',
  marked,
  inverted = false,
  onChange,
  findFirst,
  boxProps,
  ...props
}: CheckListProps) {
  const [typed, setTyped] = useState('');
  // A box that loses its mark stays, since it has the focus.
  const [touched, setTouched] = useState<string>();
  const offersFind = findFirst || names.length > MAX_LISTED;
  const wanted = offersFind ? typed.toLowerCase() : '';
  const marks = new Set(marked);
  const found = names.filter((name) => name.toLowerCase().includes(wanted));
  const further = found.slice(MAX_LISTED).filter((name) => marks.has(name) || name === touched);
  const listed = [...found.slice(0, MAX_LISTED), ...further.slice(0, MAX_LISTED)];
  return (
    <>
      {offersFind && (
        <TextField
          label={`Find a ${noun}`}
          hideLabel
          placeholder={`Find a ${noun}`}
          value={typed}
          onChange={setTyped}
          data-autofocus={findFirst}
        />
      )}
      <div {...props}>
        {listed.map((name) => (
          <Checkbox
            key={name}
            label={name}
            checked={marks.has(name) !== inverted}
            onChange={(checked) => {
              setTouched(name);
              onChange(name, checked);
            }}
            {...boxProps?.(name)}
          />
        ))}
      </div>
      {wanted && found.length === 0 && <p className="muted">No {noun} has that in its name.</p>}
      {found.length > listed.length && (
        <p className="muted">And {formatCount(found.length - listed.length)} more. Type to find them.</p>
      )}
    </>
  );
}
