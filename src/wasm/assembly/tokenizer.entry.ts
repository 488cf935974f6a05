export * from './tokenizer/build';
export * from './tokenizer/run';
