import { AppError } from '../errors';
import { blobSource } from './blob';
import type { ByteSource, OpenSourceOptions, UrlDescriptor } from './types';

export async function openHttpSource(descriptor: UrlDescriptor, { signal }: OpenSourceOptions): Promise<ByteSource> {
  const response = await fetch(descriptor.url, { signal });
  if (!response.ok) throw new AppError({ subject: descriptor.name, reason: `The server answered ${response.status}.` });
  return blobSource(descriptor.name, await response.blob());
}
