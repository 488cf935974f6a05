import { notify, reportError } from './alerts';

/** Long enough for the browser to start reading a large file. */
const REVOKE_MS = 60_000;

export function downloadBlob(name: string, blob: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_MS);
}

/** `what` names it in the confirmation: "Copied the row." */
export async function copyText(text: string | Promise<string>, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(await text);
    notify(`Copied ${what}.`);
  } catch (error) {
    reportError(error, { subject: `Copying ${what}` });
  }
}
