import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const folder = process.env.BATCHGLASS_TEST_DATA;

/** Suites on public files skip themselves without them. */
export const hasTestData = folder !== undefined && existsSync(folder);

if (!hasTestData) console.warn('Skipping the tests on public files: BATCHGLASS_TEST_DATA names no folder.');

export const testDataPath = (...parts: string[]): string => resolve(folder ?? '', ...parts);
