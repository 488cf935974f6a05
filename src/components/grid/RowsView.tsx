export function RowsView() {
  return null;
}
