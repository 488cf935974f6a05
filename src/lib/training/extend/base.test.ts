import { expect, test } from 'vitest';
import { addedToken, byteBpeModel, jsonSource } from '../../../../testing/tokenizer/models';
import { openWithImage } from '../../tokenizer/open';
import { describeBase } from './base';

test('a base keeps each flag of its added tokens, from its file and from its image', async () => {
  const model = byteBpeModel();
  const flags = ['single_word', 'lstrip', 'rstrip', 'normalized', 'special'];
  const added_tokens = flags.map((flag, at) =>
    addedToken(`<${flag}>`, { id: Object.keys(model.vocab).length + at, special: false, [flag]: true }),
  );
  const source = jsonSource({ model, added_tokens });
  const { tokenizer, image } = await openWithImage(source);
  expect(image).toBeDefined();
  for (const from of [source, { ...source, image }])
    expect((await describeBase(from, tokenizer.info)).json!.head.added_tokens).toEqual(added_tokens);
});
