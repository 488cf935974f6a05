/** The OAuth scopes that an action can need, with what each lets Batchglass do. */
export const SCOPES = {
  'gated-repos': 'Read gated repositories that you have access to',
  'read-repos': 'Read your private repositories',
  'contribute-repos': 'Create repositories, and push to those',
  'write-repos': 'Push to your other repositories',
  'write-discussions': 'Open pull requests',
} as const;

export type Scope = keyof typeof SCOPES;

export const SCOPE_NAMES = Object.keys(SCOPES) as Scope[];

/** The popup's page and the tab that opened it talk over this BroadcastChannel. */
export const SIGN_IN_CHANNEL = 'batchglass-sign-in';

export type SignInMessage = { kind: 'answer'; query: string } | { kind: 'received'; state: string };
