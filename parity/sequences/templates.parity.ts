import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/lib/json/parse';
import { BUILT_IN_TEMPLATE } from '../../src/lib/text/chat/built-in-template';
import { openChatTemplate } from '../../src/lib/text/chat/chat-template';
import { python } from '../../testing/python';

const lines = readFileSync(new URL('conversations.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
const tokens = { bos_token: '<s>', eos_token: '</s>' };
const variables = [tokens, { ...tokens, add_generation_prompt: true, enable_thinking: false }];

/** Some templates write today's date, and the two sides may run on either side of midnight. */
const undated = (text) => text.replaceAll(/\d{4}-\d\d-\d\d|\d\d [A-Z][a-z]{2} \d{4}/g, 'DATE');

const FAILS = { error: expect.any(String) };

function renderLines(template, given) {
  const open = openChatTemplate(
    { template, templateArguments: JSON.stringify(given) },
    { roles: {}, chatTemplates: {} },
  );
  return lines.map((line) => {
    const row = parseJson(line);
    try {
      return open(row.get('tools') ?? null, null).render(row.get('messages'));
    } catch (error) {
      return { error: error.message };
    }
  });
}

test('every template that trl ships renders, marks and fails as in transformers', async () => {
  const input = { lines, variables, templates: { 'built-in': BUILT_IN_TEMPLATE } };
  const results = await python('sequences/render_templates.py', { input });
  expect(results.length).toBeGreaterThan(100);
  for (const { name, template, renderings } of results) {
    const ours = variables.flatMap((given) => renderLines(template, given));
    const comparable = (rendering) => rendering && { ...rendering, text: rendering.text && undated(rendering.text) };
    const wanted = renderings.map((rendering) => comparable(rendering) ?? FAILS);
    expect.soft(ours.map(comparable), name).toEqual(wanted);
  }
});
