export function EvalsView() {
  return null;
}
