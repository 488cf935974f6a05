import { ChevronLeft, ChevronRight } from 'lucide-react';
import { formatCount } from '../../lib/format';
import { IconButton } from '../ui/Button';
import { Inline } from '../ui/layout';

export function Pager({
  page,
  pageCount,
  onChange,
}: {
  page: number;
  pageCount: number;
  onChange: (page: number) => void;
}) {
  if (pageCount < 2) return null;
  return (
    <Inline gap={2}>
      <IconButton
        label="Previous page"
        icon={<ChevronLeft />}
        disabled={page === 0}
        onClick={() => onChange(page - 1)}
      />
      <span className="muted">
        Page {formatCount(page + 1)} of {formatCount(pageCount)}
      </span>
      <IconButton
        label="Next page"
        icon={<ChevronRight />}
        disabled={page === pageCount - 1}
        onClick={() => onChange(page + 1)}
      />
    </Inline>
  );
}
