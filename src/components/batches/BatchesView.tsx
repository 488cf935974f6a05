export function BatchesView() {
  return null;
}
