// The site, as arrows on a ring at the plant's foot. Each points its way, and is longer for more.
import { MathUtils, Vector2, Vector3 } from 'three/webgpu';
import { withValue } from '../edits';
import type { Sketch } from './overlay';
import { STEEPEST_SLOPE, degreesOf, heading, numberAt, rounded, wholeDegrees, without } from './recipe';

/** `rest` is where it waits while it is 0, in degrees from +X. */
const ARROWS = [
  { label: 'Wind', key: 'wind', direction: 'wind_direction', most: 1, color: '#9fdcff', rest: 25 },
  { label: 'Lean', key: 'lean', direction: 'lean_direction', most: 75, color: '#ffb38a', rest: 115 },
  { label: 'Light', key: 'side_light', direction: 'light_direction', most: 1, color: '#ffe97a', rest: 205 },
  { label: 'Slope', key: 'slope', direction: 'slope_direction', most: STEEPEST_SLOPE, color: '#b9e79b', rest: 295 },
];
/** In pixels: the radii for none and for all, an arrow's barbs, and from its point to its handle. */
const [INNER, OUTER, BARB, STANDOFF] = [52, 175, 11, new Vector2(36, 14)];
/** The ring keeps this far from the view's sides and its bottom, so that it stays in reach. */
const MARGIN = new Vector2(OUTER + 50, 175);
const FOOT = new Vector3();

export function drawSite(sketch: Sketch): void {
  const { lens } = sketch;
  const middle = lens.pixelOf(FOOT).clamp(MARGIN, lens.size.sub(MARGIN).max(MARGIN));
  const onRing = (degrees: number, radius: number): Vector2 => lens.fromLevel(FOOT, heading(degrees).multiplyScalar(radius)).add(middle);
  for (const radius of [INNER, OUTER]) sketch.ring((degrees) => onRing(degrees, radius));

  for (const { label, key, direction, most, color, rest } of ARROWS) {
    const value = MathUtils.clamp(numberAt(['site', key]), 0, most);
    const degrees = value ? numberAt(['site', direction]) : rest;
    const tip = onRing(degrees, MathUtils.lerp(INNER, OUTER, value / most));
    const along = tip.clone().sub(middle).normalize();
    const barb = (angle: number): Vector2 => tip.clone().addScaledVector(along, -BARB).rotateAround(tip, angle);
    if (value) sketch.line([middle, tip, barb(0.5), tip, barb(-0.5)], color, 3);
    const offset = along.clone().multiply(STANDOFF);
    sketch.handles.push({
      name: label, label: value ? `${label} ${value}${most > 1 ? '°' : ''}` : label, color, at: tip.clone().add(offset),
      grab: () => (to) => (text) => {
        const pull = lens.toLevel(FOOT, to.clone().sub(offset).sub(middle));
        const amount = rounded(most * MathUtils.clamp(MathUtils.inverseLerp(INNER, OUTER, pull.length()), 0, 1), most > 1 ? 0 : 2);
        return amount
          ? withValue(withValue(text, ['site', key], amount), ['site', direction], wholeDegrees(degreesOf(pull)))
          : without(without(text, ['site', direction]), ['site', key]);
      },
    });
  }
}
