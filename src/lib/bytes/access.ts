/** Who may be sent the access token. The page sets it, and every worker gets a copy. */
export interface HubAccess {
  /** The Hub's address, without a trailing slash. It never comes from a link. */
  hubUrl: string;
  token?: string;
}

/** A pause before a request is tried again, which the page shows. */
export interface Wait {
  reason: string;
  untilMs: number;
}

let access: HubAccess = { hubUrl: 'https://huggingface.co' };
let waitListener: ((wait: Wait) => void) | undefined;

export const getHubAccess = (): HubAccess => access;

export function setHubAccess(next: HubAccess): void {
  access = next;
}

export function listenForWaits(listener: (wait: Wait) => void): void {
  waitListener = listener;
}

export function announceWait(wait: Wait): void {
  waitListener?.(wait);
}
