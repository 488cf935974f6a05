export function HubAddressBox() {
  return null;
}
