// How far a slider reaches. A field's own limits only guard against absurd values, so most are far too wide.
import type { Kind, Schema, Values } from '@midori/wasm';

export type Range = [number, number];

/** Limits as close as this are meant for use. */
const NARROW = 16;
const HEADROOM = 2.5;
const HALF_TURN = 180;
/** In years. */
const USUAL_LIFESPAN = 500;
/** A limit as small as this only keeps a value positive, so the slider starts at a share of the usual value. */
const [BARELY_POSITIVE, LEAST_SHARE] = [0.01, 1 / 8];

/** For fields with no value to go by, or where a little more is a great deal more. */
const USUAL: Partial<Record<Kind, Record<string, Range>>> = {
  species: { scale: [0.1, 3] },
  ivy: { 'wind.speed': [0.1, 3], 'wind.direction': [0, 360] },
  lsystem: { angle: [0, 120], height: [0.1, 10] },
  nature: { 'wind.strength': [0, 1], 'wind.flutter': [0, 1], 'wind.direction_degrees': [0, 360] },
};

/** For families of fields, with or without a value. */
const FIXED: [RegExp, Range][] = [
  [/^(site\.\w+_direction|obstacle_turn)$/, [0, 360]],
  [/(textures\.\w*resolution|texture_resolution|card_atlas\.cell)$/, [64, 2048]],
];

/** For fields that are of use only near the value that they have. */
const NEAR: [RegExp, (value: number, siblings: Values) => Range][] = [
  [/^steps$/, (steps) => [Math.ceil(steps / 3), Math.ceil(Math.max(steps + 2, 1.25 * steps))]],
  [/^scale$/, (scale) => [roundedDown(scale) / 2, roundedUp(2 * scale)]],
  [/^ground$/, (ground, { scale = 1 }) => [ground - Number(scale) / 2, ground + Number(scale) / 2]],
  [/^budgets\./, (limit) => (limit ? [Math.ceil(limit / 2), 10 * limit] : [0, 1e6])],
  [/_triangles$/, (count) => [Math.max(Math.ceil(count / 4), 4), roundedUp(HEADROOM * count || 1000)]],
  [/^branches\.level\d\.count$/, (count) => [1, roundedUp(HEADROOM * count || 10)]],
];

/** In each of these, no field may exceed a later one of the same table. */
const ORDERED = [['spread_min', 'spread_max'], ['lod0_max_distance', 'lod1_max_distance', 'lod2_max_distance', 'cull_end'], ['cull_start', 'cull_end']];

function limitsOf(key: string, { minimum = -Infinity, maximum = Infinity }: Schema, siblings: Values): Range {
  const name = key.replace(/.*\./, '');
  const numbers = (side: (chain: string[]) => string[]): number[] =>
    ORDERED.filter((chain) => chain.includes(name)).flatMap(side).map((other) => siblings[other]).filter((other) => typeof other === 'number');
  return [
    Math.max(minimum, ...numbers((chain) => chain.slice(0, chain.indexOf(name)))),
    Math.min(maximum, ...numbers((chain) => chain.slice(chain.indexOf(name) + 1))),
  ];
}

/** The next of 1, 2, 5, 10, ... */
function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 5].find((digit) => digit * unit >= value) ?? 10);
}

/** The same, downward. */
function roundedDown(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Number((unit * ([5, 2].find((digit) => digit * unit <= value) ?? 1)).toPrecision(1));
}

/** From a seedling to the end of its life. */
export const agesOf = (recipe: Values): Range => [1, Number((recipe.growth as Values | undefined)?.lifespan) || USUAL_LIFESPAN];

/** The age of the tree that a recipe gives without one. */
export const ownAgeOf = (recipe?: Values): number | undefined => Number((recipe?.growth as Values | undefined)?.recipe_age) || undefined;

/** `siblings` is the table that holds the field. */
export function rangeOf(kind: Kind, key: string, field: Schema, value: number | undefined, siblings: Values = {}): Range {
  const { minimum = -Infinity, maximum = Infinity } = field;
  const typical = Math.max(Math.abs(value ?? 0), Math.abs(Number(field.default ?? 0)));
  const reach = field['x-unit'] === 'degrees' ? HALF_TURN
    : maximum - minimum <= NARROW ? Infinity
    : typical ? roundedUp(HEADROOM * typical) : field.type === 'integer' ? 10 : 2;
  const least = minimum > 0 && minimum <= BARELY_POSITIVE ? roundedDown(LEAST_SHARE * (value || typical || 1)) : key.endsWith('_variance') ? 0 : -reach;
  const near = value === undefined ? undefined : NEAR.find(([pattern]) => pattern.test(key))?.[1](value, siblings);
  const [low, high] = (key === 'age' ? agesOf(siblings) : USUAL[kind]?.[key]) ?? FIXED.find(([pattern]) => pattern.test(key))?.[1] ?? near ?? [least, reach];
  const [lowest, highest] = limitsOf(key, field, siblings);
  return [Math.max(lowest, Math.min(low, value ?? low)), Math.min(highest, Math.max(high, value ?? high))];
}
