// The parts of a recipe that direct its plant. They are read from the text, so handles need not wait for a worker.
import type { Value, Values } from '@midori/wasm';
import { computed } from '@preact/signals-core';
import { Box3, MathUtils, Vector3 } from 'three/webgpu';
import { pathInEffect, syntax, written } from '../edits';
import { shown } from '../engine/session';
import { type Path, isTable } from '../text/values';
import { work } from '../work';

export type Rewrite = (text: string) => string;

/** Plants lower than this, in metres, are directed in millimetres rather than centimetres. */
const SMALL_PLANT = 1.5;
export const STEEPEST_SLOPE = 70;

export const rounded = (number: number, places: number): number => Number(number.toFixed(places)) || 0;

export const metres = (number: number): number => rounded(number, (shown.peek()?.plants[0]?.boundsMax[1] ?? Infinity) < SMALL_PLANT ? 3 : 2);

export const spellPoint = (point: Vector3): number[] => point.toArray().map(metres);

/** Undefined also if the text cannot be read. */
function valueIn(text: string, path: Path): Value | undefined {
  try {
    return syntax().valueOf(text, pathInEffect(text, path));
  } catch {
    return undefined;
  }
}

const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : []);
const pointOf = (value: Value | undefined): Vector3 => new Vector3(...listOf(value).map((part) => Number(part) || 0));

export const entriesIn = (text: string, list: string): Values[] => listOf(valueIn(text, [list])).map((entry) => (isTable(entry) ? entry : {}));

export const withEntry = (text: string, list: string, entry: Values): string => syntax().push(text, pathInEffect(text, [list]), entry);

export const without = (text: string, path: Path): string => syntax().remove(text, pathInEffect(text, path));

/** The last entry takes its list with it. */
export const withoutEntry = (text: string, list: string, index: number): string =>
  without(text, entriesIn(text, list).length > 1 ? [list, index] : [list]);

export function numberAt(path: Path): number {
  try {
    return Number(written(path)) || 0;
  } catch {
    return 0;
  }
}

export const walls = computed(() => entriesIn(work.value.text, 'keep_out').map(({ min, max }) => new Box3().setFromPoints([pointOf(min), pointOf(max)])));

export const pointsAt = (path: Path): Vector3[] => listOf(valueIn(work.value.text, path)).map(pointOf);

export const obstaclePlace = computed(() => ({ position: pointOf(valueIn(work.value.text, ['obstacle_position'])), turn: numberAt(['obstacle_turn']) }));

/** The level direction that is so many degrees from +X toward +Z. */
export const heading = (degrees: number): Vector3 => new Vector3(Math.cos(MathUtils.degToRad(degrees)), 0, Math.sin(MathUtils.degToRad(degrees)));

export const degreesOf = ({ x, z }: Vector3): number => MathUtils.radToDeg(Math.atan2(z, x));

/** From 0 to 359. */
export const wholeDegrees = (degrees: number): number => MathUtils.euclideanModulo(Math.round(degrees), 360);

const slope = computed(() => MathUtils.degToRad(MathUtils.clamp(numberAt(['site', 'slope']), 0, STEEPEST_SLOPE)));
const downhill = computed(() => numberAt(['site', 'slope_direction']));

/** The ground passes through the origin. */
export const groundNormal = computed(() => heading(downhill.value).multiplyScalar(Math.sin(slope.value)).setY(Math.cos(slope.value)));

export function groundUnder(point: Vector3): number {
  const { x, y, z } = groundNormal.value;
  return -(x * point.x + z * point.z) / y;
}
