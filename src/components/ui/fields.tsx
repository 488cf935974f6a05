import { useId, useState, type ComponentProps, type ReactNode } from 'react';
import { classes } from './classes';
import styles from './fields.module.css';

export interface FieldProps {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  /** Shown beside the field, as an alert. */
  error?: string;
  className?: string;
}

interface ControlProps {
  id: string;
  className: string | undefined;
  'aria-invalid': true | undefined;
  'aria-describedby': string | undefined;
}

/** A label, a control, and its hint or error. `children` makes the control from the props that link them. */
function Field({
  label,
  hideLabel,
  hint,
  error,
  className,
  children,
}: FieldProps & { children: (props: ControlProps) => ReactNode }) {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className={classes(styles.field, className)}>
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : styles.label}>
        {label}
      </label>
      {children({
        id,
        className: styles.control,
        'aria-invalid': error ? true : undefined,
        'aria-describedby': noteId,
      })}
      {error ? (
        <p id={noteId} role="alert" className={styles.error}>
          {error}
        </p>
      ) : (
        hint && (
          <p id={noteId} className={styles.hint}>
            {hint}
          </p>
        )
      )}
    </div>
  );
}

type Controlled<Tag extends 'input' | 'textarea' | 'select', Value> = FieldProps &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void };

export function TextField({
  label,
  hideLabel,
  hint,
  error,
  className,
  onChange,
  mono,
  ...props
}: Controlled<'input', string> & { mono?: boolean }) {
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <input
          spellCheck={false}
          autoComplete="off"
          data-mono={mono}
          {...control}
          {...props}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function TextArea({
  label,
  hideLabel,
  hint,
  error,
  className,
  onChange,
  ...props
}: Controlled<'textarea', string>) {
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <textarea
          spellCheck={false}
          data-mono
          {...control}
          {...props}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

/** Reports each keystroke, with undefined for an empty field. What is typed stays as typed until the field is left. */
export function NumberField({
  label,
  hideLabel,
  hint,
  error,
  className,
  value,
  onChange,
  onBlur,
  ...props
}: Controlled<'input', number | undefined>) {
  const [typed, setTyped] = useState<string>();
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <input
          type="number"
          {...control}
          {...props}
          value={typed ?? value ?? ''}
          onChange={({ target }) => {
            if (target === document.activeElement) setTyped(target.value);
            onChange(Number.isFinite(target.valueAsNumber) ? target.valueAsNumber : undefined);
          }}
          onBlur={(event) => {
            setTyped(undefined);
            onBlur?.(event);
          }}
        />
      )}
    </Field>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

export function SelectField<Value extends string>({
  label,
  hideLabel,
  hint,
  error,
  className,
  options,
  onChange,
  ...props
}: Controlled<'select', Value> & { options: readonly Option<Value>[] }) {
  return (
    <Field {...{ label, hideLabel, hint, error, className }}>
      {(control) => (
        <select {...control} {...props} onChange={(event) => onChange(event.target.value as Value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type CheckboxProps = Omit<ComponentProps<'input'>, 'onChange'> & {
  label: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
};

export function Checkbox({ label, onChange, className, ...props }: CheckboxProps) {
  return (
    <label className={classes(styles.checkbox, className)}>
      <input type="checkbox" {...props} onChange={(event) => onChange(event.target.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  /** Shows the label above, as a field does. */
  showLabel?: boolean;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

/** A few radio buttons in a row. */
export function Segmented<Value extends string>({ label, showLabel, value, options, onChange }: SegmentedProps<Value>) {
  const name = useId();
  const group = (
    <div role="radiogroup" aria-label={label} className={styles.segmented}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
  if (!showLabel) return group;
  return (
    <div className={styles.field}>
      <span aria-hidden className={styles.label}>
        {label}
      </span>
      {group}
    </div>
  );
}
