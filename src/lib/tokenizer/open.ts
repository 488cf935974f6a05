import { PromiseCache } from '../cache';
import { AppError, describeError, errorDetails } from '../errors';
import { runsAsPieces, withLoading } from './auto/load';
import { readConfig } from './config';
import { NOT_COVERED } from './field';
import { buildInCore, fromImage, imageOf } from './json/image';
import { openJsonTokenizer } from './json/tokenizer';
import { MAX_OPEN_TOKENIZERS } from './limits';
import { openSentencePiece } from './sentencepiece/tokenizer';
import { openWithTransformersJs } from './transformers-js';
import type { Tokenizer, TokenizerSource } from './types';

const opened = new PromiseCache<Tokenizer>(MAX_OPEN_TOKENIZERS);

async function load(source: TokenizerSource, keepImage?: (image: Blob) => void): Promise<Tokenizer> {
  let inCore = await fromImage(source);
  let image = inCore && source.image;
  try {
    if (!inCore) {
      const config = await readConfig(source);
      if (runsAsPieces(source, config))
        return openSentencePiece(source, source.files['tokenizer.model']!, withLoading(source, config));
      inCore = await buildInCore(source, config);
      image = keepImage && imageOf(inCore, source.key);
    }
    const tokenizer = openJsonTokenizer(source, inCore);
    if (image) keepImage?.(image);
    return tokenizer;
  } catch (error) {
    const { code, subject: faulty, place, reason } = errorDetails(error);
    if (code !== NOT_COVERED) throw error;
    return openWithTransformersJs(source, describeError({ place, reason })).catch((fallbackError: unknown) => {
      const both = `${reason} ${errorDetails(fallbackError).reason}`;
      throw new AppError({ subject: faulty, place, reason: both, advice: 'Use another tokenizer.' });
    });
  }
}

/** The most recent tokenizers stay open, by their key. */
export async function openTokenizer(source: TokenizerSource): Promise<Tokenizer> {
  const tokenizer = await opened.get(source.key, () => load(source));
  // The same files may have been opened under another name.
  return tokenizer.info.name === source.name
    ? tokenizer
    : { ...tokenizer, info: { ...tokenizer.info, name: source.name } };
}

/**
 * Opens it anew, and also gives the image that lets others open it sooner: the source's own, if that is sound. Only a
 * `tokenizer.json` that the core runs has one.
 */
export async function openWithImage(source: TokenizerSource): Promise<{ tokenizer: Tokenizer; image?: Blob }> {
  let image: Blob | undefined;
  opened.delete(source.key);
  const tokenizer = await opened.get(source.key, () => load(source, (made) => (image = made)));
  return { tokenizer, image };
}
