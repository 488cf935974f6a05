export async function startAddressSync(): Promise<void> {}
