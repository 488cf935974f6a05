// `templates.parity.ts` and `chat.parity.ts` hold rendering to `transformers`. This holds the stencils to rendering.
import { expect, test } from 'vitest';
import { openTokenizer } from '../../src/lib/tokenizer/open';
import { python } from '../../testing/python';
import { realTokenizer } from '../../testing/real-tokenizers';
import { batchOfChats, bothWays, oddChats } from '../../testing/stencils';
import { toyTokenizer } from '../../testing/toy-tokenizer';

const rows = await batchOfChats(oddChats(500));

test.each([{}, { enable_thinking: false }, { add_generation_prompt: true }])(
  'the stencils of every template that trl ships, with %j',
  async (variables) => {
    const input = { lines: [], variables: [], templates: {} };
    const templates = await python('sequences/render_templates.py', { input });
    const tokenizer = await openTokenizer(toyTokenizer());
    const without = [];
    for (const { name, template } of templates) {
      const options = { template, templateArguments: JSON.stringify(variables) };
      const { stencilled, rendered } = bothWays(tokenizer, options, rows);
      expect.soft(stencilled, name).toEqual(rendered);
      if (stencilled.length === 0) without.push(name);
    }
    expect(without.length, without.join()).toBeLessThan(templates.length / 3);
  },
);

test.each(['qwen3', 'llama3', 'gemma3', 'deepseek-v3', 'smollm2'])('the stencils of %s', async (name) => {
  const { stencilled, rendered } = bothWays(await openTokenizer(await realTokenizer(name)), {}, rows);
  expect(stencilled.length).toBeGreaterThan(50);
  expect(stencilled).toEqual(rendered);
});
