import { useEffect, useEffectEvent } from 'react';

const TYPING = 'input:not([type="radio"], [type="checkbox"], [type="file"]), textarea, select, [contenteditable]';

/** Single keys that work wherever the focus is, unless the user is typing. An open dialog takes them for itself. */
export function useStepKeys(actions: Record<string, () => void>, { inDialog = false } = {}): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const typing = event.target instanceof Element && event.target.matches(TYPING);
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    if (inDialog !== (document.querySelector('dialog[open]') !== null)) return;
    event.preventDefault();
    actions[event.key]!();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
