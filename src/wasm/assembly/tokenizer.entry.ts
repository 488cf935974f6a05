export * from './tokenizer/build';
export * from './tokenizer/run';
export * from './tokenizer/sections';
