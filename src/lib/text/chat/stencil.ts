// Chats with the same roles nearly always get the same text around their contents. A stencil is that text, with the
// assistant's turns in it.
import type { ValueMap } from '../../value';
import { type Assumptions, type Gap, gapAt, Gapped, MAX_GAPS, spellGap, STRIPPED } from '../jinja/gaps';
import type { Piece } from '../jinja/output';
import type { ChatTemplate } from './chat-template';
import { opensWithAnswer } from './render-chat';
import { spanStretches, stretchesOf } from './traced-turns';

export interface Stencil {
  parts: (string | Gap)[];
  /** The first part of each turn, and the one after its last. */
  spans: number[];
  /** It is right only for contents of which these hold. */
  assumed: Assumptions;
}

const isBare = (message: ValueMap): boolean => message.size === 2 && typeof message.get('content') === 'string';

function renderGaps(template: ChatTemplate, messages: ValueMap[], assumed: Assumptions) {
  const emptied = messages.map((message, messageIndex) => {
    const gap = spellGap({ messageIndex, left: STRIPPED.nothing, right: STRIPPED.nothing });
    return new Map<string, unknown>(message).set('content', new Gapped(gap, assumed)) as ValueMap;
  });
  const pieces: Piece[] = [];
  const { text, generated } = template.render(emptied, undefined, pieces);
  if (template.tagged) return { text, spans: generated };
  const turns = spanStretches(new Gapped(text, assumed), emptied, stretchesOf(pieces, emptied), template.edges);
  return turns && { text, spans: turns.spans };
}

function cutAtGaps(text: string, edges: number[]): Pick<Stencil, 'parts' | 'spans'> {
  const aroundGaps = text.split('').flatMap((_, at) => (gapAt(text, at) ? [at, at + 1] : []));
  const cuts = Array.from(new Set([0, ...edges, ...aroundGaps, text.length])).sort((a, b) => a - b);
  const parts = cuts.slice(0, -1).map((start, at) => gapAt(text, start) ?? text.slice(start, cuts[at + 1]));
  return { parts, spans: edges.map((edge) => cuts.indexOf(edge)) };
}

/** Each content is written once, in order, and the model learns just the assistant's. */
function isFaithful({ parts, spans }: Pick<Stencil, 'parts' | 'spans'>, messages: ValueMap[]): boolean {
  let count = 0;
  for (const [at, part] of parts.entries()) {
    if (typeof part === 'string') continue;
    const isLearned = spans.filter((edge) => edge <= at).length % 2 === 1;
    if (part.messageIndex !== count || isLearned !== (messages[count++]?.get('role') === 'assistant')) return false;
  }
  return count === messages.length;
}

/** For chats with these messages' roles. Undefined if they have to be rendered one by one. */
export function cutStencil(template: ChatTemplate, messages: ValueMap[]): Stencil | undefined {
  if (messages.length > MAX_GAPS || !messages.every(isBare) || opensWithAnswer(messages)) return undefined;
  const assumed: Assumptions = { absent: new Set(), edges: [] };
  let rendered: ReturnType<typeof renderGaps>;
  try {
    rendered = renderGaps(template, messages, assumed);
  } catch {
    // If the fault is not the gaps', each row reports it.
    return undefined;
  }
  const cut = rendered && cutAtGaps(rendered.text, rendered.spans);
  return cut && isFaithful(cut, messages) ? { ...cut, assumed } : undefined;
}
