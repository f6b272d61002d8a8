// What can be done to one limb, as entries of [[edits]] and [[limbs]].
import type { Skeleton, Stem, Values } from '@midori/wasm';
import { Quaternion, type Vector3 } from 'three/webgpu';
import { editText, withValue } from '../edits';
import { tell } from '../ui/notices';
import { work } from '../work';
import { type Rewrite, entriesIn, pointsAt, rounded, spellPoint, withEntry, withoutEntry } from './recipe';
import { selectedLimb, selection, skeleton } from './state';
import { carriedBy, drawnIndexOf, footOf, pointAt } from './stems';

const [SHARE_PLACES, DIRECTION_PLACES] = [2, 3];
const [MOST_AMOUNT, MOST_DRAWN_FOLIAGE] = [8, 4];
/** A cut at either end would take all or nothing. */
const [FIRST_CUT, LAST_CUT] = [0.02, 0.95];
/** Of a limb's reach. Held nearer to its foot than this, it would swing wildly. */
const LEAST_LEVER = 0.3;

const spellDirection = (parts: number[]): number[] => parts.map((part) => rounded(part, DIRECTION_PLACES));

const entryFor = ({ id, anchor }: Stem, action: string, rest: Values = {}): Values => ({
  stem: id, action, ...rest,
  ...anchor && { anchor: { position: spellDirection(anchor.position), direction: spellDirection(anchor.direction), level: anchor.level } },
});

const lastEdit = (text: string, { id }: Stem, action: string): number =>
  entriesIn(text, 'edits').findLastIndex((edit) => edit.stem === id && edit.action === action);

/** Later limbs move up the list, so the edits that name them are renumbered. Its own edits go with it. */
export function withoutDrawnLimb(text: string, index: number): string {
  return entriesIn(text, 'edits').reduceRight((edited, { stem }, i) => {
    const steps = String(stem).split('/').map((step) => [step, drawnIndexOf(step) ?? -1] as const);
    if (steps.some(([, drawn]) => drawn === index)) return withoutEntry(edited, 'edits', i);
    const renamed = steps.map(([step, drawn]) => (drawn > index ? `d${drawn - 1}` : step)).join('/');
    return renamed === stem ? edited : withValue(edited, ['edits', i, 'stem'], renamed);
  }, withoutEntry(text, 'limbs', index));
}

function editLimb(rewrite: (text: string, stem: Stem, at: number) => string): void {
  const limb = selectedLimb.value;
  if (limb) editText((text) => rewrite(text, limb.stem, limb.at));
}

/** The first trunk can only be cut. */
export const canRemove = ({ stems }: Skeleton, stem: Stem): boolean => stem !== stems[0];

export function removeLimb(): void {
  const [whole, limb] = [skeleton.value, selectedLimb.value];
  if (!whole || !limb) return;
  if (!canRemove(whole, limb.stem)) return tell('The first trunk cannot be deleted. Cut or break it instead.');
  editLimb((text, stem) => (drawnIndexOf(stem.id) === undefined
    ? withEntry(text, 'edits', entryFor(stem, 'remove'))
    : [...carriedBy(whole, stem.id)].flatMap((id) => drawnIndexOf(id) ?? []).sort((a, b) => b - a).reduce(withoutDrawnLimb, text)));
  selection.value = undefined;
}

/** Where it was clicked. What is left is let go of, so that its end can be seen. */
export function severLimb(action: 'cut' | 'break'): void {
  if (!selectedLimb.value) return;
  editLimb((text, stem, at) => withEntry(text, 'edits', entryFor(stem, action, { at: rounded(Math.min(Math.max(at, FIRST_CUT), LAST_CUT), SHARE_PLACES) })));
  selection.value = undefined;
}

export const killLimb = (): void => editLimb((text, stem) => (lastEdit(text, stem, 'kill') < 0 ? withEntry(text, 'edits', entryFor(stem, 'kill')) : text));

/** The stem's last edit of a kind that moves it, unless a later one has its anchor or its `toward` from where that left it. */
function editToRewrite(text: string, stem: Stem, action: 'bend' | 'scale'): number {
  const index = lastEdit(text, stem, action);
  const bears = (lower: string, upper: string): boolean => `${upper}/`.startsWith(`${lower}/`) || (skeleton.value !== undefined && carriedBy(skeleton.value, lower).has(upper));
  const isBuiltOn = entriesIn(text, 'edits').slice(index + 1).some((later) =>
    bears(stem.id, String(later.stem)) || (later.action === 'bend' && bears(String(later.stem), stem.id)));
  return isBuiltOn ? -1 : index;
}

const withPoints = (text: string, drawn: number, points: Vector3[], change: (fromFirst: Vector3) => Vector3): string =>
  withValue(text, ['limbs', drawn, 'points'], points.map((point) => spellPoint(change(point.clone().sub(points[0] ?? point)).add(points[0] ?? point))));

/** A drawn limb has it in its own entry. */
function multiplyDrawn(text: string, drawn: number, action: 'scale' | 'foliage', factor: number): string {
  if (action === 'scale') return withPoints(text, drawn, pointsAt(['limbs', drawn, 'points']), (fromFirst) => fromFirst.multiplyScalar(factor));
  const foliage = factor * Number(entriesIn(text, 'limbs')[drawn]?.foliage ?? 1);
  return withValue(text, ['limbs', drawn, 'foliage'], Math.min(rounded(foliage, SHARE_PLACES), MOST_DRAWN_FOLIAGE));
}

/** Each press changes the same entry, which goes when it is back at 1. */
export const multiplyLimb = (action: 'scale' | 'foliage', factor: number): void => editLimb((text, stem) => {
  const drawn = drawnIndexOf(stem.id);
  if (drawn !== undefined) return multiplyDrawn(text, drawn, action, factor);
  const index = action === 'scale' ? editToRewrite(text, stem, action) : lastEdit(text, stem, action);
  const amount = Math.min(rounded(factor * Number(entriesIn(text, 'edits')[index]?.amount ?? 1), SHARE_PLACES), MOST_AMOUNT);
  if (index < 0) return withEntry(text, 'edits', entryFor(stem, action, { amount }));
  return Math.abs(amount - 1) < Math.abs(factor - 1) / 4 ? withoutEntry(text, 'edits', index) : withValue(text, ['edits', index, 'amount'], amount);
});

export function selectParent(): void {
  const foot = skeleton.value && selectedLimb.value && footOf(skeleton.value, selectedLimb.value.stem);
  if (foot) selection.value = foot;
}

/** Swings a limb about its foot, as the point by which it is `held` is pulled aside. A drawn limb takes its points along. */
export function swingOf(stem: Stem, held: Vector3): (pull: Vector3) => Rewrite {
  const [index, drawn] = [editToRewrite(work.value.text, stem, 'bend'), drawnIndexOf(stem.id)];
  const points = drawn === undefined ? [] : pointsAt(['limbs', drawn, 'points']);
  const pivot = points[0] ?? pointAt(stem, Number(entriesIn(work.value.text, 'edits')[index]?.at ?? 0));
  const reach = pointAt(stem, 1).sub(pivot);
  const lever = held.distanceTo(pivot) < LEAST_LEVER * reach.length() ? reach.clone().multiplyScalar(LEAST_LEVER) : held.clone().sub(pivot);
  return (pull) => (text) => {
    const turn = new Quaternion().setFromUnitVectors(lever.clone().normalize(), lever.clone().add(pull).normalize());
    if (drawn !== undefined) return withPoints(text, drawn, points, (fromFirst) => fromFirst.applyQuaternion(turn));
    const toward = spellDirection(reach.clone().applyQuaternion(turn).normalize().toArray());
    return index < 0 ? withEntry(text, 'edits', entryFor(stem, 'bend', { toward })) : withValue(text, ['edits', index, 'toward'], toward);
  };
}

/** "Cut 0/3 at 40%". */
export function describeEdit({ stem, action, at, amount }: Values): string {
  const name = `${String(action).replace(/^./, (first) => first.toUpperCase())} ${String(stem)}`;
  return `${name}${at ? ` at ${Math.round(100 * Number(at))}%` : ''}${amount === undefined ? '' : ` × ${rounded(Number(amount), SHARE_PLACES)}`}`;
}
