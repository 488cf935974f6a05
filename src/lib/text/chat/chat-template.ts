import { AppError, errorDetails } from '../../errors';
import { parseJson } from '../../json/parse';
import type { Value, ValueMap } from '../../table/value';
import type { TokenizerInfo } from '../../tokenizer/types';
import { renderTemplate, type Rendered } from '../jinja/render';
import { hasGenerationTags, parseTemplate } from '../jinja/syntax';
import { isTrue, type Item } from '../jinja/values';
import type { ChatOptions } from '../text-plan';
import { BUILT_IN_TEMPLATE, ownTemplate } from './built-in-template';

/** A template with one row's tools and arguments. */
export interface ChatTemplate {
  /** Whether it marks the assistant's text with `{% generation %}`. */
  tagged: boolean;
  /** Whether the arguments ask for a generation prompt after every conversation. */
  prompts: boolean;
  render: (messages: ValueMap[], addGenerationPrompt?: boolean) => Rendered;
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

function compile(source: string) {
  try {
    return { body: parseTemplate(source), tagged: hasGenerationTags(source) };
  } catch (error) {
    // The parser runs off the end of its tokens when a block is left open.
    const cause = error instanceof TypeError ? 'a block or a tag is not closed' : errorDetails(error).reason;
    throw new AppError({
      subject: 'Chat template',
      reason: `It cannot be read: ${cause}.`,
      advice: 'Edit the template.',
    });
  }
}

/** As in `trl`, tools and arguments may be stored as JSON text. */
const fromJsonText = (value: Value): Value => (typeof value === 'string' ? parseJson(value.trim() || 'null') : value);

/** Renders as `apply_chat_template` does. Throws at once if the template or its arguments cannot be read. */
export function openChatTemplate(
  options: ChatOptions,
  { roles, chatTemplates }: Pick<TokenizerInfo, 'roles' | 'chatTemplates'>,
): (tools: Value, rowArguments: Value) => ChatTemplate {
  const sourceFor = (hasTools: boolean) =>
    options.template ?? ownTemplate(chatTemplates, hasTools) ?? BUILT_IN_TEMPLATE;
  const [plain, withTools] = [compile(sourceFor(false)), compile(sourceFor(true))];
  const shared = new Map<string, Item>([
    ['tools', null],
    ['documents', null],
    ['add_generation_prompt', false],
    ...Object.entries(roles).map(([role, { content }]) => [`${role}_token`, content] as const),
    ...parseArguments(options.templateArguments),
  ]);

  return (toolsCell, argumentsCell) => {
    const [tools, rowArguments] = [fromJsonText(toolsCell), fromJsonText(argumentsCell)];
    const variables =
      rowArguments instanceof Map ? new Map<string, Item>([...shared, ...rowArguments]) : new Map(shared);
    if (tools !== null && !Array.isArray(tools)) throw new AppError({ reason: 'The tools are not a list.' });
    // Some templates write their preamble on tools even for an empty list.
    if (tools && tools.length > 0) variables.set('tools', tools.map(fromJsonText));
    const { body, tagged } = variables.get('tools') === null ? plain : withTools;
    return {
      tagged,
      prompts: isTrue(variables.get('add_generation_prompt')),
      render(messages, addGenerationPrompt) {
        const scope = new Map(variables).set('messages', messages);
        if (addGenerationPrompt !== undefined) scope.set('add_generation_prompt', addGenerationPrompt);
        return renderTemplate(body, scope);
      },
    };
  };
}
