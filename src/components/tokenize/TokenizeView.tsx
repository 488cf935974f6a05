export function TokenizeView() {
  return null;
}
