/** One line of the report. */
export interface Figure {
  name: string;
  /** With its unit: "54 MB/s". */
  ours: string;
  /** With the peer's name and version: "tokenizers 0.23.3: 2.3 MB/s". */
  peer?: string;
  /** How many times better ours is. */
  ratio?: number;
  target?: string;
  /** Whether the target was reached. */
  met?: boolean;
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1]!;
}

export function figureTable(figures: readonly Figure[]): string {
  const rows = figures.map(({ name, ours, peer = '', ratio, target = '', met }) => {
    const verdict = met === undefined ? '' : met ? 'met' : '**missed**';
    return [name, ours, peer, ratio === undefined ? '' : `${Number(ratio.toPrecision(3))}×`, target, verdict];
  });
  const header = ['Figure', 'Batchglass', 'Peer', 'Ratio', 'Target', 'Result'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
