import { useState, type ClipboardEvent } from 'react';
import { clipText } from '../../lib/cells/clip';
import { Button } from '../ui/Button';
import { TextArea } from '../ui/fields';
import { Inline } from '../ui/layout';
import { Pager } from './Pager';

/** A browser lays out a whole text area again at each keystroke, so a long text is edited this much at a time. */
const PART_CHARS = 20_000;

/** The part of `text` that is being edited. Its ends count from the text's own, so that typing moves neither. */
interface Part {
  text: string;
  page: number;
  headLength: number;
  tailLength: number;
}

function partOf(text: string, page: number): Part {
  const cut = (pages: number) => clipText(text, pages * PART_CHARS).length;
  return { text, page, headLength: page === 0 ? 0 : cut(page), tailLength: text.length - cut(page + 1) };
}

export function PagedTextArea({
  rows,
  value,
  onChange,
}: {
  rows: number;
  value: string;
  onChange: (text: string) => void;
}) {
  const [edited, setEdited] = useState<Part>();
  const part = edited?.text === value ? edited : partOf(value, 0);
  const [start, end] = [part.headLength, value.length - part.tailLength];

  function edit(shown: string): void {
    const text = value.slice(0, start) + shown + value.slice(end);
    setEdited(shown.length > 2 * PART_CHARS ? partOf(text, part.page) : { ...part, text });
    onChange(text);
  }

  function paste(event: ClipboardEvent<HTMLTextAreaElement>): void {
    const pasted = event.clipboardData.getData('text/plain');
    if (pasted.length <= PART_CHARS) return;
    event.preventDefault();
    const { value: shown, selectionStart, selectionEnd } = event.currentTarget;
    edit(shown.slice(0, selectionStart) + pasted + shown.slice(selectionEnd));
  }

  return (
    <>
      <TextArea
        label="Text"
        hideLabel
        dir="auto"
        rows={rows}
        placeholder="Type or paste any text"
        value={value.slice(start, end)}
        onChange={edit}
        onPaste={paste}
      />
      {start + part.tailLength > 0 && (
        <Inline role="group" aria-label="Parts of the text">
          <span className="muted">A long text is edited in parts, and encoded whole.</span>
          <Pager
            page={part.page}
            pageCount={Math.max(part.page + 1, Math.ceil(value.length / PART_CHARS))}
            onChange={(page) => setEdited(partOf(value, page))}
          />
          <Button onClick={() => onChange('')}>Clear all</Button>
        </Inline>
      )}
    </>
  );
}
