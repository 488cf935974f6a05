import { expect, onTestFinished, test, vi } from 'vitest';
import { parseJson } from '../../json/parse';
import golden from './golden/constructs.json';
import { EndlessTemplateError, renderTemplate } from './render';
import { parseTemplate } from './syntax';

const render = (template) => renderTemplate(parseTemplate(template), new Map([['d', parseJson(golden.data)]]));

test.each(golden.cases.filter(({ text }) => text !== null))('renders as Python: $template', ({ template, text }) => {
  expect(render(template).text).toBe(text);
});

test.each(golden.cases.filter(({ text }) => text === null))('fails as Python: $template', ({ template }) => {
  const body = parseTemplate(template);
  expect(() => renderTemplate(body, new Map([['d', parseJson(golden.data)]]))).toThrow(/./);
});

test('generation tags keep their place and their white space control', () => {
  expect(render('a {%- generation -%} 🦜{% endgeneration %}\nb')).toEqual({ text: 'a🦜b', generated: [1, 3] });
});

test.each([
  ['a\n{{ d', 'the tag that starts on line 2'],
  ["{% if '%}'", 'the tag that starts on line 1'],
  ['\n\n{# a', 'the comment that starts on line 3'],
  ['{% raw %}a', 'the raw block that starts on line 1'],
])('names what %j leaves open', (template, what) => {
  expect(() => parseTemplate(template)).toThrow(`${what} is not closed`);
});

test.each([
  '{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}',
  '{% for a in range(100000) %}{% for b in range(100000) %}{% endfor %}{% endfor %}',
])('stops %s', (template) => {
  expect(() => render(template)).toThrow(EndlessTemplateError);
});

test('stops a template whose steps are few but slow', () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValueOnce(0).mockReturnValue(60_000);
  onTestFinished(() => clock.mockRestore());
  expect(() => render('{% for a in range(100) %}{% endfor %}')).toThrow('has not ended after 5 seconds');
});

test('refuses a text that doubles without end', () => {
  const template = "{% set ns = namespace(s='ab') %}{% for _ in range(99) %}{% set ns.s = ns.s + ns.s %}{% endfor %}";
  expect(() => render(template)).toThrow('more than 67108864 characters');
});

test('a template reaches nothing of JavaScript', () => {
  expect(render("{{ d.constructor }}{{ ''.constructor }}{{ range.call }}{{ [].__proto__ }}{{ globalThis }}").text).toBe(
    '',
  );
});
