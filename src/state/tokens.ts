export function startTokenCounts(): void {}
