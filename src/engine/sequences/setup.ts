import { AppError } from '../../lib/errors';
import { specialCountOf, toRules, type NamedTokens, type Rules, type TokenTexts } from '../../lib/sequences/rules';
import {
  checkSettings,
  resolveSettings,
  type Problems,
  type Settings,
  planForTrainer,
  trainerOf,
} from '../../lib/sequences/settings';
import { resolveText, type Shapes } from '../../lib/text/rows/recognise';
import { type TextPlan } from '../../lib/text/text-plan';
import type { Encoder } from '../../workers/jobs/documents';
import { jobsOf } from '../../workers/protocol';
import { digestKey } from '../core/keys';
import type { Context, Task } from '../core/task';
import { jobTask } from '../core/workers';
import { indexed } from '../dataset/source-table';
import { tableRef, type LoadedTokenizer, type OpenTable, type Scope } from '../work';

export const tokenJobs = jobsOf<typeof import('../../workers/jobs/tokens')>('tokens');
export const cellJobs = jobsOf<typeof import('../../workers/jobs/text-cells')>('text-cells');
export const documentJobs = jobsOf<typeof import('../../workers/jobs/documents')>('documents');
export const figureJobs = jobsOf<typeof import('../../workers/jobs/sequences-figures')>('sequences-figures');

/** What the recipe means for a table and a tokenizer, as far as that is known without asking a worker. */
export interface DraftSetup extends Scope {
  tokenizer: LoadedTokenizer;
  text: TextPlan;
  encoder: Encoder;
  /** Equal keys mean equal ids for every row. */
  textKey: string;
  settings: Settings;
}

export interface Setup extends DraftSetup {
  rules: Rules;
  problems: Problems;
  /** Whether sequences can be made. A token that cannot be used is a problem too, but the rest goes on without it. */
  usable: boolean;
}

export const NO_TOKENS: NamedTokens = { ids: {}, problems: {} };

/** What the table's first rows hold, which decides how its rows are read. */
export function rowShapes(table: OpenTable): Task<Shapes> {
  const key = ['shapes', table, table.columns.map(({ typeName }) => typeName), table.progress === 1];
  return { ...jobTask('data', cellJobs.shapes, tableRef(table)), key, keep: undefined };
}

/** Undefined without a tokenizer, or a column of text. Without `shapes`, the columns' types alone decide. */
export function draftSetup(scope: Scope, shapes?: Shapes): DraftSetup | undefined {
  const { table, tokenizer, recipe } = scope;
  const read = tokenizer && resolveText(table.columns, recipe.text, table.kind, shapes);
  if (!tokenizer || !read) return undefined;
  const text = planForTrainer(read, recipe.sequences);
  const encoder = { tokenizer: tokenizer.source, text };
  const settings = resolveSettings(recipe.sequences, text, tokenizer.info);
  return { ...scope, tokenizer, text, encoder, textKey: digestKey(table, encoder), settings };
}

/** The ids of the tokens that the settings spell. Undefined where they spell none. */
export function namedTokens({ tokenizer, settings }: DraftSetup): Task<NamedTokens> | undefined {
  const { eosToken, startToken, endToken, padToken } = settings;
  const texts: TokenTexts = { eosToken, startToken, endToken, padToken };
  if (Object.values(texts).every((text) => text === '')) return undefined;
  return { ...jobTask('tokenizer', documentJobs.nameTokens, { tokenizer: tokenizer.source, texts }), keep: undefined };
}

export function finishSetup(draft: DraftSetup, tokens: NamedTokens): Setup {
  const rules = toRules(draft.settings, draft.tokenizer.info, tokens, draft.text);
  const blocking = checkSettings(draft.settings, specialCountOf(rules));
  return { ...draft, rules, problems: { ...tokens.problems, ...blocking }, usable: Object.keys(blocking).length === 0 };
}

/** On the table as it stands. */
export async function setupSoFar({ need }: Context, scope: Scope): Promise<Setup> {
  const draft = draftSetup(scope, await need(rowShapes(scope.table)));
  if (!draft && scope.tokenizer) throw new AppError({ subject: scope.dataset.name, reason: 'No column holds text.' });
  if (!draft) throw new AppError({ reason: 'There is no tokenizer.', advice: 'Choose one.' });
  const lookUp = namedTokens(draft);
  return finishSetup(draft, lookUp ? await need(lookUp) : NO_TOKENS);
}

/** The final setup, on the indexed table. */
export const needSetup = async (context: Context, scope: Scope): Promise<Setup> =>
  setupSoFar(context, { ...scope, table: await context.need(indexed(scope.table)) });

/** All of a scope that decides its rows' tokens. It is known before the setup is. */
export function textKeyOf({ table, tokenizer, recipe }: Scope): unknown[] {
  return [table, tokenizer?.source, recipe.text, trainerOf(recipe.sequences)];
}
