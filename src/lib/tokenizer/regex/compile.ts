import { RegexOp } from '../../../wasm/tokenizer/codes';
import { type CharRanges, union } from '../char-ranges';
import { MAX_REGEX_INSTRUCTIONS } from '../limits';
import type { RegexFaults, RegexNode } from './syntax';

export interface Instruction {
  op: RegexOp;
  chars?: CharRanges;
  min?: number;
  max?: number;
  target?: number;
}

function canBeEmpty(node: RegexNode): boolean {
  if (node.kind === 'sequence') return node.items.every(canBeEmpty);
  if (node.kind === 'choice') return node.options.some(canBeEmpty);
  if (node.kind === 'chars' || node.kind === 'look') return node.kind === 'look';
  return (node.kind === 'repeat' && node.min === 0) || canBeEmpty(node.body);
}

function leadingChars(node: RegexNode): CharRanges[] {
  if (node.kind === 'chars') return [node.chars];
  if (node.kind === 'look') return [];
  if (node.kind === 'choice') return node.options.flatMap(leadingChars);
  if (node.kind !== 'sequence') return leadingChars(node.body);
  const firstRequired = node.items.findIndex((item) => !canBeEmpty(item));
  return node.items.slice(0, firstRequired < 0 ? undefined : firstRequired + 1).flatMap(leadingChars);
}

/** The characters that a match can start with, or undefined if it can be empty. */
export function firstChars(node: RegexNode): CharRanges | undefined {
  return canBeEmpty(node) ? undefined : union(...leadingChars(node));
}

/** NaN if matches differ in length. */
function charCount(node: RegexNode): number {
  if (node.kind === 'chars' || node.kind === 'look') return node.kind === 'chars' ? 1 : 0;
  if (node.kind === 'sequence') return node.items.reduce((sum, item) => sum + charCount(item), 0);
  if (node.kind === 'choice') return node.options.map(charCount).reduce((a, b) => (a === b ? a : NaN));
  if (node.kind === 'atomic') return charCount(node.body);
  return node.min === node.max ? node.min * charCount(node.body) : NaN;
}

class Compiler {
  readonly program: Instruction[] = [];
  readonly #faults: RegexFaults;

  constructor(faults: RegexFaults) {
    this.#faults = faults;
  }

  emit(instruction: Instruction): Instruction {
    if (this.program.push(instruction) > MAX_REGEX_INSTRUCTIONS) this.#faults.notCovered('so many parts');
    return instruction;
  }

  add(node: RegexNode): void {
    if (node.kind === 'chars') this.emit({ op: RegexOp.Run, chars: node.chars, min: 1, max: 1 });
    else if (node.kind === 'sequence') for (const item of node.items) this.add(item);
    else if (node.kind === 'choice') this.#choice(node.options);
    else if (node.kind === 'repeat') this.#repeat(node);
    else if (node.kind === 'atomic') this.#inner({ op: RegexOp.Atomic }, node.body);
    else {
      const min = node.behind ? charCount(node.body) : 0;
      if (Number.isNaN(min)) this.#faults.notCovered('a lookbehind of varying length');
      this.#inner({ op: node.negated ? RegexOp.LookNot : RegexOp.Look, min }, node.body);
    }
  }

  #landHere(instructions: Instruction[]): void {
    for (const instruction of instructions) instruction.target = this.program.length;
  }

  #inner(opener: Instruction, body: RegexNode): void {
    this.emit(opener);
    this.add(body);
    this.emit({ op: RegexOp.Accept });
    this.#landHere([opener]);
  }

  #choice(options: RegexNode[]): void {
    const exits = options.slice(0, -1).map((option) => {
      const fork = this.emit({ op: RegexOp.Fork, chars: firstChars(option) });
      this.add(option);
      const exit = this.emit({ op: RegexOp.Jump });
      this.#landHere([fork]);
      return exit;
    });
    this.add(options.at(-1)!);
    this.#landHere(exits);
  }

  #repeat({ body, min, max, lazy }: RegexNode & { kind: 'repeat' }): void {
    if (body.kind === 'chars' && !lazy) {
      this.emit({ op: RegexOp.Run, chars: body.chars, min, max });
      return;
    }
    if (max > 1 && canBeEmpty(body)) this.#faults.notCovered('a repeat of something that can be empty');
    for (let count = 0; count < min; count++) this.add(body);
    const loopStart = this.program.length;
    const exits: Instruction[] = [];
    for (let count = max === Infinity ? 1 : max - min; count > 0; count--) {
      if (lazy) this.emit({ op: RegexOp.Fork, target: this.program.length + 2 });
      exits.push(this.emit(lazy ? { op: RegexOp.Jump } : { op: RegexOp.Fork, chars: firstChars(body) }));
      this.add(body);
    }
    if (max === Infinity) this.emit({ op: RegexOp.Jump, target: loopStart });
    this.#landHere(exits);
  }
}

export function compileRegex(node: RegexNode, faults: RegexFaults): Instruction[] {
  const compiler = new Compiler(faults);
  compiler.add(node);
  compiler.emit({ op: RegexOp.Accept });
  return compiler.program;
}
