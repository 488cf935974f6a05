import { expect, test } from 'vitest';
import { batchOfChats, bothWays, oddChats } from '../../../testing/stencils';
import { toyTokenizer } from '../../../testing/toy-tokenizer';
import { BUILT_IN_TEMPLATE } from '../text/chat/built-in-template';
import { openTokenizer } from '../tokenizer/open';
import { rowCounter } from './count-rows';

const tokenizer = await openTokenizer(toyTokenizer());
const rows = await batchOfChats(oddChats(1200));

const PROMPT = '{% if add_generation_prompt %}<assistant>: <think>{% endif %}';
const writing = (body) =>
  `{% macro same(x) %}{{ x }}{% endmacro %}{% for m in messages %}{% set c = m.content %}<{{ m.role }}>:${body}</s>{% endfor %}${PROMPT}`;
const asking = (condition) => writing(`{{ '!' if ${condition} }}{{ c }}`);

test.each([
  BUILT_IN_TEMPLATE,
  writing('{{ c }}'),
  writing(' {{ c }}'),
  writing(' <{{ c }}'),
  writing('{{ c | trim }}'),
  writing('{{ c | string | default("none") }}'),
  writing("{{ c.lstrip('\\n').rstrip() }}"),
  writing("{{ (' ' + c ~ '.\\n').strip() }}"),
  writing("{{ same(c).strip('\\n') }}"),
  writing("{{ c.replace('\\r\\n', '\\n') }}"),
  writing("{{ c.split('</think>')[-1] }}"),
  writing(
    "{% if m.role == 'assistant' %}{% generation %}{{ c | trim }}{% endgeneration %}{% else %}{{ c }}{% endif %}",
  ),
  asking("'/no_think' in c"),
  asking("'é' not in c"),
  asking("c.startswith(('<tool_response>', '。'))"),
  asking("c.strip().endswith('😀')"),
  asking("('>' + c).startswith('>a')"),
  asking("c == 'a' or 'Word.' == c.strip()"),
  asking("c in ['', 'b']"),
  asking('c is string and c is sequence and c is iterable and c is not mapping and c.text is undefined and c'),
])('a stencil gives what rendering does: %s', (template) => {
  const { stencilled, rendered } = bothWays(tokenizer, { template }, rows);
  expect(stencilled.length).toBeGreaterThan(100);
  expect(stencilled).toEqual(rendered);
});

test.each([
  writing('{{ c | upper }}'),
  writing('{{ c | tojson }}'),
  writing('{{ c[1:] }}'),
  writing('{{ c[0] }}'),
  writing("{{ c.strip('a') }}"),
  writing('{{ c.split() | join }}'),
  writing('{{ "" | safe + c }}'),
  writing('{% for letter in c %}{{ letter }}{% endfor %}'),
  writing('{% filter lower %}{{ c }}{% endfilter %}'),
  writing('{{ c }}{{ c }}'),
  writing("{{ c if m.role != 'user' }}"),
  asking('c | length > 3'),
  asking('c | int > 3'),
  asking("c > 'b'"),
  asking('c.isalpha()'),
  asking("'b:' in c + ':'"),
  asking("c in {'a': 1}"),
  asking("{'a': 1}[c]"),
  asking("{'a': 1}.get(c)"),
  asking("'a' in {c: 1}"),
  asking("'a' in dict([(c, 1)])"),
  asking("c is sameas 'a'"),
  asking('c == messages[0].content'),
  asking("messages | unique(attribute='content') | list | length > 1"),
])('there is no stencil where the text depends on a content in another way: %s', (template) => {
  expect(bothWays(tokenizer, { template }, rows).stencilled).toEqual([]);
});

test('a row with a fault is not counted, although a step has given it messages', async () => {
  const chat = ['user', 'assistant'].map((role) => ({ role, content: 'a' }));
  const { batch } = await batchOfChats([chat, chat]);
  const counter = rowCounter(tokenizer, { format: 'conversation', column: 'messages', chat: {} }, {});
  counter.add({ batch, rowStart: 0, faults: [{ index: 1, message: 'It is damaged.' }] });
  const { counts, examples } = counter.finish();
  expect([counts[0] > 0, counts[1], examples.unreadable]).toEqual([true, 0, { rowId: 1, message: 'It is damaged.' }]);
});

test('ShareGPT has stencils too, and rows with a null have none', async () => {
  const said = (from, value) => ({ from, value });
  const chats = [[said('human', 'a'), said('gpt', 'b')], [said('human', null), said('gpt', 'b')], [null], null, []];
  const { stencilled, rendered } = bothWays(tokenizer, {}, await batchOfChats(chats));
  expect(stencilled).toMatchObject([{ row: 0, notes: { rolesUnmapped: expect.stringContaining('human') } }]);
  expect(stencilled).toEqual(rendered);
});
