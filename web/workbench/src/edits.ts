// Changes to the present recipe, as controls make them.
import type { Value } from '@midori/wasm';
import { computed } from '@preact/signals-core';
import { presetSource } from './catalogue';
import { FIRST_SEED, isSeed, seasonOf, seedPathOf, seedValue, syntaxOf } from './text/syntax';
import type { Path } from './text/values';
import { tell } from './ui/notices';
import { type Work, change, kind, work } from './work';

/** Short enough to read out and type. */
const DICE_SIDES = 100_000;

export const syntax = (): ReturnType<typeof syntaxOf> => syntaxOf(kind.value);

/** What `make` gives, unless it throws, as reading a broken text does. */
export function ifValid<Made>(make: () => Made): Made | undefined {
  try {
    return make();
  } catch {
    tell('Mend the text first: it is not valid TOML.');
    return undefined;
  }
}

export function editText(rewrite: (text: string) => string, also: Partial<Work> = {}, during?: unknown): void {
  const text = ifValid(() => rewrite(work.value.text));
  if (text !== undefined) change({ text, ...also }, during);
}

/** The text of the preset that this one is based on, or none. */
export const baseOf = (text: string): string => presetSource(syntax().get(text, ['based_on'])?.toLowerCase() ?? '') ?? '';

/** Where a change will show: in the chosen season, if that or the preset's sets the key or replaces the list that holds it. */
export function pathInEffect(text: string, path: Path): Path {
  const state = seasonOf(kind.value, text);
  const index = path.findIndex((key) => typeof key === 'number');
  const inSeason = ['states', state, ...(index < 0 ? path : path.slice(0, index))];
  return state && [text, baseOf(text)].some((source) => syntax().has(source, inSeason)) ? ['states', state, ...path] : path;
}

export const withValue = (text: string, path: Path, value: Value | bigint): string => syntax().set(text, pathInEffect(text, path), value);

export const setValue = (path: Path, value: Value | bigint, during?: unknown): void => editText((text) => withValue(text, path, value), {}, during);

export const removeValue = (path: Path): void => editText((text) => syntax().remove(text, pathInEffect(text, path)));

/** A word or a number, as the text has it now. */
export const written = (path: Path): string | undefined => syntax().get(work.value.text, pathInEffect(work.value.text, path));

export const seed = computed(() => written(seedPathOf(kind.value)) ?? (kind.value === 'nature' ? '0' : FIRST_SEED));

export function setSeed(digits: string): void {
  if (isSeed(digits)) setValue(seedPathOf(kind.value), seedValue(digits));
  else tell('A seed is a whole number from 0 to 2^64 - 1.');
}

export const season = computed(() => seasonOf(kind.value, work.value.text));

export const setSeason = (name: string): void => editText((text) => (name ? syntax().set(text, ['state'], name) : syntax().remove(text, ['state'])));

export const rollDice = (): string => String(Math.floor(Math.random() * DICE_SIDES));

/** The text as a file. Without its seed, the command line would grow another plant. */
export function textToSave(): string {
  const { text } = work.value;
  try {
    return kind.value === 'nature' || written(['seed']) !== undefined ? text : syntax().set(text, ['seed'], seedValue(FIRST_SEED));
  } catch {
    return text;
  }
}
