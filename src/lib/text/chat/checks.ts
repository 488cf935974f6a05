import { stringifyJson } from '../../json/stringify';
import type { Value, ValueMap } from '../../table/value';
import { messageTexts } from '../conversation';

/** The roles that may come before each role. The empty one is the start of the conversation. */
const MAY_FOLLOW = new Map<Value | undefined, (Value | undefined)[]>([
  ['system', ['']],
  ['developer', ['', 'system']],
  ['user', ['', 'system', 'developer', 'assistant', 'tool']],
  ['assistant', ['user', 'tool', 'ipython']],
  ['tool', ['assistant', 'tool']],
  ['ipython', ['assistant', 'ipython']],
]);

export function hasGoodRoleOrder(messages: ValueMap[]): boolean {
  return messages.every((message, at) =>
    MAY_FOLLOW.get(message.get('role'))?.includes(messages[at - 1]?.get('role') ?? ''),
  );
}

/** A part of what a row says. A template has to write `text`, and may spell `aside` as it likes. */
export interface Field {
  label: string;
  text: string;
  aside?: string;
}

function toolCalls(message: ValueMap, role: string): Field[] {
  const calls = message.get('tool_calls');
  return (Array.isArray(calls) ? calls : []).flatMap((call) => {
    const target = call instanceof Map ? (call.get('function') ?? call) : undefined;
    if (!(target instanceof Map)) return [];
    const [name, given = null] = [target.get('name'), target.get('arguments')];
    return typeof name === 'string' ? [{ label: `${role} calls`, text: name, aside: stringifyJson(given) }] : [];
  });
}

const REASONING_KEYS = ['reasoning_content', 'reasoning', 'thinking'];

/** All that a message says: its reasoning, its content, and the tools that it calls. At least one field. */
export function messageFields(message: ValueMap): Field[] {
  const role = message.get('role') as string;
  const reasoning = REASONING_KEYS.map((key) => message.get(key)).filter((text) => typeof text === 'string');
  const fields = [
    ...reasoning.map((text) => ({ label: `${role} reasons`, text })),
    ...messageTexts(message).map((text) => ({ label: role, text })),
    ...toolCalls(message, role),
  ].filter(({ text }) => text !== '');
  return fields.length > 0 ? fields : [{ label: role, text: '' }];
}

/** Templates trim content, quote it as JSON and respace reasoning. None of that loses anything. */
export function isRendered(content: string, rendered: string): boolean {
  const holds = (text: string) => rendered.includes(text) || rendered.includes(JSON.stringify(text).slice(1, -1));
  return holds(content.trim()) || content.split(/<\/?think>/).every((part) => holds(part.trim()));
}
