import type { TextFormat, TextRecipe } from '../recipe/text';
import type { Column } from '../table/value';
import { holdsText, isConversationType, pickTextColumns } from './text-columns';

export interface ChatOptions {
  /** The column of each row's tool schemas. */
  tools?: string;
  /** The column of each row's own template variables. */
  rowArguments?: string;
  template?: string;
  templateArguments?: string;
  /** The messages are those of an Inspect log. */
  inspect?: boolean;
}

/** A `TextRecipe` with nothing left to guess. `chat` is there when the text goes through a chat template. */
export type TextPlan =
  | { format: 'columns'; columns: string[]; separator?: string; chat?: undefined }
  | { format: 'conversation'; column: string; chat: ChatOptions }
  | { format: 'completion'; prompt: string; completion: string; chat?: ChatOptions }
  | { format: 'preference'; prompt?: string; chosen: string; rejected: string; chat?: ChatOptions };

const CONVERSATION_NAME = /^(messages|conversations?|chosen|rejected|prompt|completion)$/i;
const PROMPT_NAMES = ['prompt', 'instruction', 'question', 'input', 'source'];
const COMPLETION_NAMES = ['completion', 'response', 'answer', 'output', 'target'];

/** Messages that differ in their keys are read as JSON, whose type says nothing. There the name decides. */
function holdsConversations({ name, type }: Column): boolean {
  if (type.kind === 'list' && type.item.kind === 'json') return true;
  return isConversationType(type) || (type.kind === 'json' && CONVERSATION_NAME.test(name));
}

function guessFormat(columns: Column[], chosen: string[]): TextFormat {
  const has = (name: string) => columns.some((column) => column.name === name);
  if (!chosen.some(has)) {
    if (has('chosen') && has('rejected')) return 'preference';
    if (has('prompt') && has('completion')) return 'completion';
  }
  const picked = pickTextColumns(columns, chosen);
  const isChat =
    picked.length === 1 && columns.some((column) => column.name === picked[0] && holdsConversations(column));
  return isChat ? 'conversation' : 'columns';
}

/** Undefined where no column holds text. */
export function resolveText(allColumns: Column[], recipe: TextRecipe, tableKind?: string): TextPlan | undefined {
  const columns = allColumns.filter(holdsText);
  if (columns.length === 0) return undefined;
  const named = (names: (string | undefined)[], among = columns) =>
    names.find((name) => among.some((column) => column.name === name));
  const other = (taken?: string) => (columns.find((column) => column.name !== taken) ?? columns[0]!).name;
  const chat: ChatOptions = {
    tools: recipe.tools === '' ? undefined : named([recipe.tools, 'tools'], allColumns),
    rowArguments: named(['chat_template_kwargs'], allColumns),
    template: recipe.template,
    templateArguments: recipe.templateArguments,
    inspect: tableKind === 'eval' || undefined,
  };
  const conversations = columns.filter(holdsConversations);
  const chatFor = (name: string) => (named([name], conversations) === undefined ? undefined : chat);

  switch (recipe.format ?? guessFormat(columns, recipe.columns)) {
    case 'columns':
      return { format: 'columns', columns: pickTextColumns(columns, recipe.columns), separator: recipe.separator };
    case 'conversation': {
      const column = named(recipe.columns) ?? pickTextColumns(conversations, [])[0] ?? other();
      return { format: 'conversation', column, chat };
    }
    case 'completion': {
      const prompt = named([recipe.prompt, ...PROMPT_NAMES]) ?? other();
      const completion = named([recipe.completion, ...COMPLETION_NAMES]) ?? other(prompt);
      return { format: 'completion', prompt, completion, chat: chatFor(completion) };
    }
    case 'preference': {
      const chosen = named([recipe.chosen, 'chosen']) ?? other();
      const rejected = named([recipe.rejected, 'rejected']) ?? other(chosen);
      const chatOptions = chatFor(chosen);
      // Many sets of conversations repeat the first message in a plain `prompt`, which would then count twice.
      const usual = named(['prompt'], chatOptions ? conversations : columns);
      const prompt = recipe.prompt === '' ? undefined : (named([recipe.prompt]) ?? usual);
      return { format: 'preference', prompt, chosen, rejected, chat: chatOptions };
    }
  }
}

/** The columns whose cells become text, in order. */
export function textColumnsOf(plan: TextPlan): string[] {
  switch (plan.format) {
    case 'columns':
      return plan.columns;
    case 'conversation':
      return [plan.column];
    case 'completion':
      return [plan.prompt, plan.completion];
    case 'preference':
      return [plan.prompt, plan.chosen, plan.rejected].filter((name) => name !== undefined);
  }
}

/** Every column that has to be read, once. */
export function columnsToRead(plan: TextPlan): string[] {
  const names = [...textColumnsOf(plan), plan.chat?.tools, plan.chat?.rowArguments];
  return Array.from(new Set(names.filter((name) => name !== undefined)));
}

/** A preference row is two documents: the chosen one, then the rejected one. */
export const documentsPerRow = (plan: TextPlan): number => (plan.format === 'preference' ? 2 : 1);
