// Which fields of a tree the form gathers under Direct, ahead of those that say what species it is.
import type { Kind, Values } from '@midori/wasm';
import { describeEdit, withoutDrawnLimb } from '../direct/limbs';
import { type Rewrite, withoutEntry } from '../direct/recipe';
import type { Selection } from '../direct/state';
import { valueAt } from '../text/values';

export interface DirectField {
  key: string;
  label?: string;
  /** It is shown only while this holds. */
  isWanted?(values: Values): boolean;
}

const isSet = (key: string) => (values: Values): boolean => Boolean(valueAt(values, key.split('.')));
const isPruned = (...modes: string[]) => (values: Values): boolean => modes.includes(String(valueAt(values, ['pruning', 'mode'])));
const isCutBack = isPruned('lopped', 'pollard', 'coppice');
const withDirection = (key: string, direction: string): DirectField[] => [{ key: `site.${key}` }, { key: `site.${direction}`, isWanted: isSet(`site.${key}`) }];

const OF_ANY_TREE: DirectField[] = [
  { key: 'condition' },
  ...withDirection('wind', 'wind_direction'),
  ...withDirection('lean', 'lean_direction'),
  { key: 'site.crowding' },
  ...withDirection('side_light', 'light_direction'),
  ...withDirection('slope', 'slope_direction'),
  { key: 'pruning.mode', label: 'Pruning' },
  { key: 'pruning.lift_height', isWanted: isPruned('crown_lift') },
  ...['cut_height', 'regrowth_per_stub', 'regrowth_length'].map((key) => ({ key: `pruning.${key}`, isWanted: isCutBack })),
  ...['', '_units', '_up', '_position', '_turn'].map((ending) => ({ key: `obstacle${ending}`, isWanted: isSet('obstacle') })),
];

/** An L-system's `scale` is its turtle's, and stays with its shape. */
export const DIRECT_FIELDS: Partial<Record<Kind, DirectField[]>> = { species: [{ key: 'age' }, { key: 'scale' }, ...OF_ANY_TREE], lsystem: OF_ANY_TREE };

/** Seldom wanted, so they are folded away. */
export const MORE_DIRECT_FIELDS: DirectField[] = [{ key: 'pruning.epicormic_count' }, { key: 'skeleton' }];

interface EditList {
  key: string;
  titleOf(entry: Values, index: number): string;
  selectionOf(entry: Values, index: number): Selection;
  remove(index: number): Rewrite;
}

/** The lists that the view's tools write, in the order that they act. */
export const EDIT_LISTS: EditList[] = [
  { key: 'keep_out', titleOf: (_, i) => `Wall ${i + 1}`, selectionOf: (_, wall) => ({ wall }), remove: (i) => (text) => withoutEntry(text, 'keep_out', i) },
  { key: 'limbs', titleOf: (_, i) => `Drawn limb d${i}`, selectionOf: (_, i) => ({ stem: `d${i}`, at: 1 / 2 }), remove: (i) => (text) => withoutDrawnLimb(text, i) },
  { key: 'edits', titleOf: describeEdit, selectionOf: ({ stem }) => ({ stem: String(stem), at: 1 / 2 }), remove: (i) => (text) => withoutEntry(text, 'edits', i) },
];

/** The paths that have their place under Direct or Edits, and so no other. */
export function directedKeys(kind: Kind): string[] {
  const fields = DIRECT_FIELDS[kind];
  return fields ? [...[...fields, ...MORE_DIRECT_FIELDS, ...EDIT_LISTS].map(({ key }) => key), 'site', 'pruning', kind === 'lsystem' ? 'trunk' : 'trunk.points'] : [];
}
