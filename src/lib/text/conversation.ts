import { stringifyJson } from '../json/stringify';
import type { Value, ValueMap } from '../value';

/** ShareGPT's speakers, as the roles that chat templates know. */
export const SHAREGPT_ROLES = new Map([
  ['human', 'user'],
  ['gpt', 'assistant'],
  ['chatgpt', 'assistant'],
  ['observation', 'tool'],
  ['function_response', 'tool'],
]);

function readMessage(item: Value): ValueMap | undefined {
  if (!(item instanceof Map)) return undefined;
  const role = item.get('role');
  if (typeof role === 'string')
    return SHAREGPT_ROLES.has(role) ? new Map(item).set('role', SHAREGPT_ROLES.get(role)!) : item;
  const speaker = item.get('from');
  if (typeof speaker !== 'string' || !item.has('value')) return undefined;
  const others = Array.from(item).filter(([key]) => !['from', 'value', 'role', 'content'].includes(key));
  return new Map([['role', SHAREGPT_ROLES.get(speaker) ?? speaker], ['content', item.get('value')!], ...others]);
}

/**
 * The messages of a list in the `messages` form or ShareGPT's, each with a string `role`. Other keys are kept.
 * Undefined for any other value, an empty list included.
 */
export function readConversation(value: Value): ValueMap[] | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const messages: ValueMap[] = [];
  for (const item of value) {
    const message = readMessage(item);
    if (!message) return undefined;
    messages.push(message);
  }
  return messages;
}

/** A message's content: one string, or the text of each part. */
export function messageTexts(message: ValueMap): string[] {
  const content = message.get('content');
  if (typeof content === 'string') return [content];
  if (!Array.isArray(content)) return [];
  return content
    .map((part) => (part instanceof Map ? part.get('text') : part))
    .filter((text) => typeof text === 'string');
}

/** None for null, each item of a list, each message's content, and any other value as JSON. */
export function valueTexts(value: Value): string[] {
  if (value === null) return [];
  if (typeof value === 'string') return [value];
  if (!Array.isArray(value)) return [stringifyJson(value)];
  return readConversation(value)?.flatMap(messageTexts) ?? value.flatMap(valueTexts);
}
