export function SamplePanel(_: { rowId: number }) {
  return null;
}
