export function HubActions() {
  return null;
}
