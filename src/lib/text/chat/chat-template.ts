import { LRUCache } from 'lru-cache';
import { AppError, errorDetails } from '../../errors';
import { parseJson } from '../../json/parse';
import { stringifyJson } from '../../json/stringify';
import type { Value, ValueMap } from '../../value';
import type { TokenizerInfo } from '../../tokenizer/types';
import type { Piece } from '../jinja/output';
import { renderTemplate, type Rendered } from '../jinja/render';
import { hasGenerationTags, parseTemplate, type Statement } from '../jinja/syntax';
import { isTrue, TemplateError, type Item } from '../jinja/values';
import type { ChatOptions } from '../text-plan';
import { BUILT_IN_TEMPLATE, ownTemplate } from './built-in-template';
import { specialTokenPattern } from './checks';
import { SAMPLE_TOOLS, TurnEdges } from './turn-edges';

/** One for each set of arguments that rows give. */
const MAX_LEARNED_EDGES = 64;
const MAX_COMPILED = 4;

/** A template with one row's tools and arguments. */
export interface ChatTemplate {
  /** Whether it marks the assistant's text with `{% generation %}`. */
  tagged: boolean;
  /** Whether the arguments ask for a generation prompt after every conversation. */
  prompts: boolean;
  /** Matches the text of any of the tokenizer's special tokens. */
  specialToken: RegExp;
  edges: TurnEdges;
  /** `pieces` is filled with what was written for each message. */
  render: (messages: ValueMap[], addGenerationPrompt?: boolean, pieces?: Piece[]) => Rendered;
}

function parseArguments(text: string | undefined): ValueMap {
  const subject = 'Template arguments';
  const advice = 'Write a JSON object, such as {"enable_thinking": false}.';
  let value: Value;
  try {
    value = parseJson(text?.trim() || '{}');
  } catch (error) {
    throw new AppError(errorDetails(error, { subject, advice }));
  }
  if (!(value instanceof Map)) throw new AppError({ subject, reason: 'They are not an object.', advice });
  return value;
}

/** A count opens its template for each partition, and new closures would have to be optimized anew. */
const compiled = new LRUCache<string, { body: Statement[]; tagged: boolean }>({
  max: MAX_COMPILED,
  memoMethod: (source) => ({ body: parseTemplate(source), tagged: hasGenerationTags(source) }),
});

function compile(source: string) {
  try {
    return compiled.memo(source);
  } catch (error) {
    throw new AppError({
      subject: 'Chat template',
      place: error instanceof TemplateError ? `line ${error.line}` : undefined,
      reason: `It cannot be read: ${errorDetails(error).reason}.`,
      advice: 'Edit the template.',
    });
  }
}

/** As in `trl`, tools and arguments may be stored as JSON text. */
const fromJsonText = (value: Value): Value => (typeof value === 'string' ? parseJson(value.trim() || 'null') : value);

/** `variables` becomes its own. */
function renderer(body: Statement[], variables: Map<string, Item>): ChatTemplate['render'] {
  const asked = variables.get('add_generation_prompt');
  return (messages, addGenerationPrompt, pieces) => {
    variables.set('messages', messages).set('add_generation_prompt', addGenerationPrompt ?? asked);
    return renderTemplate(body, variables, pieces);
  };
}

type TemplateInfo = Pick<TokenizerInfo, 'roles' | 'chatTemplates' | 'namedTokens'> &
  Partial<Pick<TokenizerInfo, 'addedTokens'>>;

/** Renders as `apply_chat_template` does. Throws at once if the template or its arguments cannot be read. */
export function openChatTemplate(
  options: ChatOptions,
  { roles, chatTemplates, namedTokens = {}, addedTokens = [] }: TemplateInfo,
): (tools: Value, rowArguments: Value) => ChatTemplate {
  const sourceFor = (hasTools: boolean) =>
    options.template ?? ownTemplate(chatTemplates, hasTools) ?? BUILT_IN_TEMPLATE;
  const plain = compile(sourceFor(false));
  const withTools = sourceFor(true) === sourceFor(false) ? plain : compile(sourceFor(true));
  const specialToken = specialTokenPattern(addedTokens);
  const shared = new Map<string, Item>([
    ['tools', null],
    ['documents', null],
    ['add_generation_prompt', false],
    ...Object.entries(namedTokens),
    ...Object.entries(roles).map(([role, { content }]) => [`${role}_token`, content] as const),
    ...parseArguments(options.templateArguments),
  ]);
  const learnedEdges = new LRUCache<string, TurnEdges>({ max: MAX_LEARNED_EDGES });

  function open(tools: Value, rowArguments: Value): ChatTemplate {
    const variables = new Map<string, Item>(rowArguments instanceof Map ? [...shared, ...rowArguments] : shared);
    if (tools !== null && !Array.isArray(tools)) throw new AppError({ reason: 'The tools are not a list.' });
    // Some templates write their preamble on tools even for an empty list.
    if (tools && tools.length > 0) variables.set('tools', tools.map(fromJsonText));
    const hasTools = variables.get('tools') !== null;
    const { body, tagged } = hasTools ? withTools : plain;
    const key = stringifyJson([hasTools, rowArguments]);
    const edges =
      learnedEdges.get(key) ??
      new TurnEdges(renderer(body, new Map(variables).set('tools', hasTools ? SAMPLE_TOOLS : null)));
    learnedEdges.set(key, edges);
    const prompts = isTrue(variables.get('add_generation_prompt'));
    return { tagged, prompts, specialToken, edges, render: renderer(body, variables) };
  }

  const usual = open(null, null);
  return (tools, rowArguments) =>
    tools === null && rowArguments === null ? usual : open(fromJsonText(tools), fromJsonText(rowArguments));
}
