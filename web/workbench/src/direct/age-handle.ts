// Age, as a grip on a rule beside the plant. Equal steps up it are equal ratios of years.
// It is no rule of height, which levels off and then falls while a tree goes on ageing.
import { MathUtils, Vector2 } from 'three/webgpu';
import { withValue } from '../edits';
import { reading, shown } from '../engine/session';
import { counted } from '../ui/dom';
import { agesOf, ownAgeOf } from '../ui/ranges';
import type { Sketch } from './overlay';
import { numberAt, rounded, without } from './recipe';

const [COLOR, RULE] = ['#e6c9ff', '#ffffffd0'];
/** In pixels: the rule keeps clear of the bars, which wrap in a narrow view, and leaves room for its numbers. */
const [TOP, BOTTOM, BAR_GAP, SIDE, SHORTEST] = [125, 125, 18, 45, 100];
/** Of the view's height: how far left of the middle it stands. */
const BESIDE = 0.6;
/** In pixels: a tick, from the rule to its numbers, and how near to the recipe's own age the grip snaps. */
const [TICK, NUMBER_GAP, SNAP] = [5, 11, 4];
const TICKED = [1, 2, 5];

/** Whole years, to two figures. */
const spellYears = (years: number): number => Math.round(Number(years.toPrecision(2)));

function ticksUpTo(oldest: number): number[] {
  const decades = Array.from({ length: Math.floor(Math.log10(oldest)) + 1 }, (_, i) => 10 ** i);
  return decades.flatMap((decade) => TICKED.map((digit) => digit * decade)).filter((years) => years <= oldest);
}

function labelOf(years: number): string {
  const { boundsMin = [0, 0, 0], boundsMax = [0, 0, 0] } = shown.value?.plants[0] ?? {};
  return `${counted(rounded(years, 1), 'year')} · ${(boundsMax[1] - boundsMin[1]).toFixed(1)} m`;
}

export function drawAge(sketch: Sketch): void {
  const values = reading.value?.values;
  const own = ownAgeOf(values);
  if (!values || !own) return;
  const [{ size }, [youngest, oldest]] = [sketch.lens, agesOf(values)];
  const [above, below] = sketch.lens.stage.covered();
  const top = Math.max(TOP, above + BAR_GAP);
  const [x, foot] = [Math.max(size.x / 2 - BESIDE * size.y, SIDE), Math.max(size.y - Math.max(BOTTOM, below + BAR_GAP), top + SHORTEST)];
  const span = Math.log(Math.max(oldest / youngest, 2));
  const pixelOf = (years: number, right = 0): Vector2 =>
    new Vector2(x + right, MathUtils.lerp(foot, top, MathUtils.clamp(Math.log(years / youngest) / span, 0, 1)));

  sketch.line([pixelOf(youngest), pixelOf(oldest)], RULE);
  for (const years of ticksUpTo(oldest)) {
    sketch.line([pixelOf(years, -TICK), pixelOf(years)], RULE, 1);
    sketch.text(String(years), pixelOf(years, -NUMBER_GAP));
  }
  sketch.line([pixelOf(own), pixelOf(own, 2 * TICK)], COLOR, 3);

  const age = numberAt(['age']) || own;
  sketch.handles.push({
    name: 'Age', label: labelOf(age), color: COLOR, at: pixelOf(age), isOnRule: true,
    grab: () => ({ y }) => (text) => {
      if (Math.abs(y - pixelOf(own).y) <= SNAP) return without(text, ['age']);
      const years = spellYears(youngest * Math.exp(span * MathUtils.inverseLerp(foot, top, y)));
      return withValue(text, ['age'], MathUtils.clamp(years, youngest, oldest));
    },
  });
}
