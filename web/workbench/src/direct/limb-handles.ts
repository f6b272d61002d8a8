// Limbs in the view: the selected one's highlight and handles, and drawing new ones.
import type { Skeleton, Stem } from '@midori/wasm';
import { Line3, type Vector2, Vector3 } from 'three/webgpu';
import { withValue } from '../edits';
import { options } from '../options';
import type { Path } from '../text/values';
import { work } from '../work';
import type { Drag } from './gestures';
import type { Lens } from './lens';
import { swingOf } from './limbs';
import { INK, type Sketch } from './overlay';
import { entriesIn, groundUnder, pointsAt, spellPoint, withEntry } from './recipe';
import { isDragging, isDrawing, isStanding, selectedLimb, selection, skeleton } from './state';
import { type Aim, carriedBy, drawnIndexOf, pickLeaf, pickWood, pointAt, pointsOf } from './stems';

/** A stroke keeps the points that it takes to stay within so many pixels of the hand. */
const STROKE_PIXELS = 5;
const CARRIED = '#ffd58a';
const HIGHLIGHT_FADE = '#0000009a';
/** More leaves than this are marked one in several. */
const MOST_LEAF_MARKS = 1500;
/** Half the mark of where a cut would fall, in pixels. */
const NOTCH = 12;
const TRUNK = ['trunk', 'points'];

/** Ramer, Douglas and Peucker's way. */
function simplified(points: Vector3[], tolerance: number): Vector3[] {
  if (points.length < 3) return points;
  const chord = new Line3(points[0], points.at(-1));
  const misses = points.map((point) => point.distanceTo(chord.distance() ? chord.closestPointToPoint(point, true, new Vector3()) : chord.start));
  const worst = misses.indexOf(Math.max(...misses));
  if ((misses[worst] ?? 0) <= tolerance) return [chord.start, chord.end];
  return [...simplified(points.slice(0, worst + 1), tolerance), ...simplified(points.slice(worst), tolerance).slice(1)];
}

const aboveGround = (point: Vector3): Vector3 => point.setY(Math.max(point.y, groundUnder(point)));

/** Gathers a stroke from `start`, and gives its few points so far. */
function strokeFrom(lens: Lens, start: Vector3): (to: Vector2) => number[][] {
  const points = [start];
  return (to) => {
    points.push(aboveGround(lens.facing(start, to)));
    return simplified(points, STROKE_PIXELS / lens.pixelsPerMetre(start)).map(spellPoint);
  };
}

function drawLimb(lens: Lens, start: Vector3): Drag {
  const [stroke, index] = [strokeFrom(lens, start), entriesIn(work.value.text, 'limbs').length];
  return (to) => {
    const points = stroke(to);
    selection.value = { stem: `d${index}`, at: 1 / 2 };
    return (text) => withEntry(text, 'limbs', { points });
  };
}

function drawTrunk(lens: Lens): Drag {
  const stroke = strokeFrom(lens, new Vector3());
  return (to) => {
    const points = stroke(to).slice(1);
    selection.value = { stem: skeleton.value?.stems[0]?.id ?? '0', at: 1 / 2 };
    return (text) => withValue(text, TRUNK, points);
  };
}

function swing(lens: Lens, stem: Stem, held: Vector3, from: Vector2): Drag {
  const [pulled, start] = [swingOf(stem, held), lens.facing(held, from)];
  return (to) => pulled(lens.facing(held, to).sub(start));
}

export const pickLimb = (whole: Skeleton, aim: Aim): ReturnType<typeof pickWood> =>
  pickWood(whole.stems, aim) ?? (options.leaves.value ? pickLeaf(whole, aim) : undefined);

/** A drag from wood draws a limb, or else swings the selected one. A trunk is held only by its own wood, to leave room for orbiting. */
export function grabLimb(lens: Lens, at: Vector2, aim: Aim): Drag | undefined {
  const [whole, stem] = [skeleton.value, selectedLimb.value?.stem];
  if (!whole || !isStanding.value) return undefined;
  if (isDrawing.value) {
    const wood = pickWood(whole.stems, aim);
    return wood && drawLimb(lens, wood.point);
  }
  if (!stem) return undefined;
  const ids = stem.parent === null ? new Set([stem.id]) : carriedBy(whole, stem.id);
  const held = pickLimb({ ...whole, stems: whole.stems.filter(({ id }) => ids.has(id)), organs: whole.organs.filter((organ) => ids.has(organ.stem)) }, aim);
  return held && swing(lens, stem, held.point, at);
}

function highlight(sketch: Sketch, whole: Skeleton, stem: Stem): void {
  const { context, lens } = sketch;
  const ids = carriedBy(whole, stem.id);
  const leaves = options.leaves.value ? whole.organs.filter((organ) => ids.has(organ.stem)) : [];
  const stride = Math.ceil(leaves.length / MOST_LEAF_MARKS);
  for (const { position, axis, size } of leaves.filter((_, i) => i % stride === 0)) {
    const foot = new Vector3(...position);
    sketch.stroke(sketch.pixelsOf([foot, new Vector3(...axis).multiplyScalar(size / 2).add(foot)]), CARRIED, 2);
  }
  for (const one of whole.stems.filter(({ id, soil }) => ids.has(id) && !soil).toReversed()) {
    const points = pointsOf(one);
    const pixels = sketch.pixelsOf(points);
    // A flared foot would be a great blot.
    const widest = one.nodes[Math.floor(one.nodes.length / 4)]?.[3] ?? 0;
    for (let i = 1; i < pixels.length; i++) {
      const width = 2 * Math.min(one.nodes[i]?.[3] ?? 0, widest) * lens.pixelsPerMetre(points[i] as Vector3);
      sketch.stroke(pixels.slice(i - 1, i + 1), one === stem ? INK : CARRIED, Math.max(width, one === stem ? 4 : 1.5));
    }
  }
  // It fades as a whole, so that where its strokes overlap it is no denser.
  context.save();
  Object.assign(context, { globalCompositeOperation: 'destination-in', fillStyle: HIGHLIGHT_FADE });
  context.fillRect(0, 0, lens.size.x, lens.size.y);
  context.restore();
}

function markCut(sketch: Sketch, stem: Stem, at: number): void {
  const [spot, before, after] = sketch.pixelsOf([at, Math.max(at - 0.02, 0), at + 0.02].map((share) => pointAt(stem, share)));
  if (!spot || !before || !after) return;
  const across = after.sub(before).setLength(NOTCH);
  across.set(-across.y, across.x);
  sketch.line([spot.clone().add(across), spot.sub(across)], '#ffffff');
}

function drawCurve(sketch: Sketch, path: Path, points: Vector3[]): void {
  sketch.line(sketch.pixelsOf(path === TRUNK ? [new Vector3(), ...points] : points), '#ffffff', 1);
  points.forEach((point, i) => sketch.handleAt(point, {
    name: `Point ${i + 1}`,
    grab: () => (to) => (text) => withValue(text, path, points.with(i, aboveGround(sketch.lens.facing(point, to))).map(spellPoint)),
  }));
}

export function drawLimbs(sketch: Sketch): void {
  const [whole, limb, { lens }] = [skeleton.value, selectedLimb.value, sketch];
  if (whole && limb) {
    highlight(sketch, whole, limb.stem);
    if (!isDragging.value) markCut(sketch, limb.stem, limb.at);
  }
  if (!isStanding.value) return;
  if (isDrawing.value) sketch.handleAt(new Vector3(), { name: 'Draw the trunk', label: 'Trunk', grab: () => drawTrunk(lens) });
  // A limb that is being drawn is not in the skeleton yet, but its stroke must show at once.
  const selected = selection.value;
  const drawn = typeof selected === 'object' && 'stem' in selected ? drawnIndexOf(selected.stem) : undefined;
  const path = drawn === undefined ? limb && limb.stem === whole?.stems[0] && TRUNK : ['limbs', drawn, 'points'];
  const points = path ? pointsAt(path) : [];
  if (path && points.length) return drawCurve(sketch, path, points);
  if (!limb || isDrawing.value) return;
  const tip = pointAt(limb.stem, 1);
  sketch.handleAt(tip, { name: 'Bend', grab: () => swing(lens, limb.stem, tip, lens.pixelOf(tip)) });
}
