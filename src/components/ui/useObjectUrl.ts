import { useCallback } from 'react';

/** A ref that makes an image or audio element show a blob, and frees its address afterwards. */
export function useObjectUrl(blob: Blob) {
  return useCallback(
    (element: HTMLElement | null) => {
      const url = URL.createObjectURL(blob);
      element?.setAttribute('src', url);
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
}
