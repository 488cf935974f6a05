/** The smallest module that needs SIMD: its one function type takes a `v128`. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0];

const FEATURES: Record<string, () => unknown> = {
  'WebAssembly with SIMD': () => WebAssembly.validate(new Uint8Array(SIMD_PROBE)),
  'Web Workers': () => Worker,
  DecompressionStream: () => DecompressionStream,
  'AbortSignal.any': () => 'any' in AbortSignal,
  popovers: () => 'popover' in HTMLElement.prototype,
  'Map.groupBy': () => 'groupBy' in Map,
  'a secure address (https or localhost)': () => isSecureContext,
};

export function missingFeatures(): string[] {
  return Object.keys(FEATURES).filter((name) => {
    try {
      return !FEATURES[name]!();
    } catch {
      return true;
    }
  });
}
