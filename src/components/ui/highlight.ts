import type { Root } from 'hast';
import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import go from 'highlight.js/lib/languages/go';
import java from 'highlight.js/lib/languages/java';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import { createLowlight } from 'lowlight';

const lowlight = createLowlight({ bash, cpp, csharp, go, java, php, python, ruby, rust, sql, typescript });
lowlight.registerAlias({ cpp: ['c'], csharp: ['c_sharp'], typescript: ['javascript', 'js', 'json', 'assemblyscript'] });

/** A tree of classed spans, never markup. The language is guessed if it is not a known one. */
export function highlight(code: string, language?: string): Root {
  const name = language?.toLowerCase();
  return name && lowlight.registered(name) ? lowlight.highlight(name, code) : lowlight.highlightAuto(code);
}
