export function SavedTokenizers(_: { onDone: () => void }) {
  return null;
}
