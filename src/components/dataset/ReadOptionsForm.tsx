export function ReadOptionsForm() {
  return null;
}
