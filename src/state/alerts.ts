import { create } from 'zustand';
import { describeError, errorDetails, isAbort, type ErrorDetails } from '../lib/errors';

export interface Alert {
  /** Also its identity: the same message twice is shown once. */
  message: string;
  tone: 'error' | 'info';
  details: ErrorDetails;
  action?: AlertAction;
}

export interface AlertAction {
  label: string;
  run: () => void;
}

const MAX_ALERTS = 4;
const INFO_MS = 4000;

export const useAlerts = create<{ alerts: Alert[] }>(() => ({ alerts: [] }));

function show(tone: Alert['tone'], details: ErrorDetails, action?: AlertAction): string {
  const message = describeError(details);
  useAlerts.setState(({ alerts }) => ({
    alerts: [...alerts.filter((alert) => alert.message !== message), { message, tone, details, action }].slice(
      -MAX_ALERTS,
    ),
  }));
  return message;
}

/** Shows an error until it is dismissed. A cancellation is not one. */
export function reportError(error: unknown, context?: Partial<ErrorDetails>, action?: AlertAction): void {
  if (!isAbort(error)) show('error', errorDetails(error, context), action);
}

/** A short confirmation that goes away by itself. */
export function notify(text: string): void {
  const message = show('info', { reason: text });
  setTimeout(() => dismissAlert(message), INFO_MS);
}

export function dismissAlert(message: string): void {
  useAlerts.setState(({ alerts }) => ({ alerts: alerts.filter((alert) => alert.message !== message) }));
}
