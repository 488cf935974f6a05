/** A log's `eval` key comes first, or after `version` and `status`. */
const OPENING = /^\s*\{\s*(?:"(?:version|status)"\s*:\s*(?:\d+|"\w+")\s*,\s*)*"eval"\s*:\s*\{/;
const RUN_FIELD = /"(?:run_id|task_id|created)"\s*:/;

/** Whether a file that starts with these bytes is an Inspect log in JSON, rather than a dataset. */
export function looksLikeJsonLog(head: Uint8Array): boolean {
  const text = new TextDecoder().decode(head);
  return OPENING.test(text) && RUN_FIELD.test(text);
}
