/**
 * For a tokenizer that has no chat template: ChatML, with tools and generation tags. Where the tokenizer has a BOS, or
 * an EOS of its own, they open the conversation and close each of the assistant's turns.
 */
export const BUILT_IN_TEMPLATE = `{%- macro text_of(message) %}
  {%- if message.content is string %}
    {{- message.content }}
  {%- else %}
    {{- (message.content or []) | selectattr('text', 'defined') | map(attribute='text') | select | join }}
  {%- endif %}
{%- endmacro %}
{{- bos_token }}
{%- if tools %}
  {{- '<|im_start|>system\\nTools:\\n' ~ tools | map('tojson') | join('\\n') ~ '<|im_end|>\\n' }}
{%- endif %}
{%- for message in messages %}
  {%- if message.role not in ['system', 'developer', 'user', 'assistant', 'tool'] %}
    {{- raise_exception('Unknown role: ' ~ message.role) }}
  {%- endif %}
  {{- '<|im_start|>' ~ message.role ~ '\\n' }}
  {%- if message.role == 'assistant' %}
    {%- set text = text_of(message) %}
    {#- As in reasoning models' templates, only the last turn keeps its thoughts. #}
    {%- if not loop.last and '</think>' in text %}
      {%- set text = text.split('</think>')[-1].lstrip('\\n') %}
    {%- endif %}
    {%- generation %}
      {%- if loop.last and message.reasoning_content %}
        {{- '<think>\\n' ~ message.reasoning_content ~ '\\n</think>\\n\\n' }}
      {%- endif %}
      {{- text }}
      {%- for call in message.tool_calls or [] %}
        {{- '<tool_call>' ~ (call.function or call) | tojson ~ '</tool_call>' }}
      {%- endfor %}
      {{- '<|im_end|>' ~ (eos_token if eos_token != '<|im_end|>') }}
    {%- endgeneration %}
    {{- '\\n' }}
  {%- else %}
    {{- text_of(message) ~ '<|im_end|>\\n' }}
  {%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}
  {{- '<|im_start|>assistant\\n' }}
{%- endif %}
`;

/** The tokenizer's template as `transformers` chooses it, or undefined if it has none. */
export function ownTemplate(templates: Record<string, string>, hasTools = false): string | undefined {
  return (hasTools ? templates.tool_use : undefined) ?? templates.default ?? Object.values(templates)[0];
}
