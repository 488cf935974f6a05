import { create } from 'zustand';
import { REMOTE_SCAN_CONSENT_BYTES } from '../lib/limits';

export interface ConsentRequest {
  /** What would download, such as "Counting tokens". */
  label: string;
  byteCount: number;
  answer: (agreed: boolean) => void;
}

export const useConsent = create<{ requests: ConsentRequest[] }>(() => ({ requests: [] }));

/** Waits for the user's word before a large download. A refusal rejects as a cancellation does. */
export async function confirmDownload(label: string, byteCount: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (byteCount <= REMOTE_SCAN_CONSENT_BYTES) return;
  const agreed = await new Promise<boolean>((resolve) => {
    const request: ConsentRequest = {
      label,
      byteCount,
      answer(choice) {
        useConsent.setState(({ requests }) => ({ requests: requests.filter((other) => other !== request) }));
        resolve(choice);
      },
    };
    signal?.addEventListener('abort', () => request.answer(false), { once: true });
    useConsent.setState(({ requests }) => ({ requests: [...requests, request] }));
  });
  if (!agreed) throw new DOMException('The download was declined.', 'AbortError');
}
