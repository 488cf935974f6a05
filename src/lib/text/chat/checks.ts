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

function toolNames(message: ValueMap): string[] {
  const calls = message.get('tool_calls');
  return (Array.isArray(calls) ? calls : []).flatMap((call) => {
    const target = call instanceof Map ? (call.get('function') ?? call) : undefined;
    const name = target instanceof Map ? target.get('name') : undefined;
    return typeof name === 'string' ? [name] : [];
  });
}

const REASONING_KEYS = ['reasoning_content', 'reasoning', 'thinking'];

/** All that a message says: its reasoning, its content, and the names of the tools that it calls. */
export function spokenTexts(message: ValueMap): string[] {
  const reasoning = REASONING_KEYS.map((key) => message.get(key)).filter((text) => typeof text === 'string');
  return [...reasoning, ...messageTexts(message), ...toolNames(message)];
}

/** Templates trim content, quote it as JSON and respace reasoning. None of that loses anything. */
export function isRendered(content: string, rendered: string): boolean {
  const holds = (text: string) => rendered.includes(text) || rendered.includes(JSON.stringify(text).slice(1, -1));
  return holds(content.trim()) || content.split(/<\/?think>/).every((part) => holds(part.trim()));
}
