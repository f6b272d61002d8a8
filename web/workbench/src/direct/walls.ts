// What a tree grows around: [[keep_out]] boxes, and an obstacle.
import type { Files, HostInfo } from '@midori/wasm';
import { Box3, Vector3 } from 'three/webgpu';
import { editText, withValue } from '../edits';
import { shown } from '../engine/session';
import { openHost, readModel } from '../hosts';
import { tell } from '../ui/notices';
import { doc, undo, work } from '../work';
import { type Rewrite, groundUnder, metres, spellPoint, walls, withEntry, without, withoutEntry } from './recipe';
import { selection } from './state';

/** Of the plant's width: how far from its foot a new wall stands, how thick it is, and half its length. Then its share of the height. */
const [WALL_GAP, WALL_THICKNESS, WALL_REACH, WALL_HEIGHT] = [0.18, 0.035, 0.4, 0.7];
const OBSTACLE_KEYS = ['obstacle_units', 'obstacle_up', 'obstacle_position', 'obstacle_turn'];

function plantSize(): { width: number; height: number } {
  const { boundsMin = [0, 0, 0], boundsMax = [1, 1, 1] } = shown.value?.plants[0] ?? {};
  return { width: Math.max(boundsMax[0] - boundsMin[0], boundsMax[2] - boundsMin[2], boundsMax[1] / 2), height: boundsMax[1] };
}

/** On the next side of the plant: right, behind, left, in front. */
export function addWall(): void {
  const [{ width, height }, count] = [plantSize(), walls.value.length];
  const corners = [new Vector3(WALL_GAP * width, 0, -WALL_REACH * width), new Vector3((WALL_GAP + WALL_THICKNESS) * width, WALL_HEIGHT * height, WALL_REACH * width)];
  const { min, max } = new Box3().setFromPoints(corners.map((corner) => corner.applyAxisAngle(new Vector3(0, 1, 0), (count * Math.PI) / 2)));
  min.y = Math.min(...[min, max].flatMap(({ x }) => [min, max].map(({ z }) => groundUnder(new Vector3(x, 0, z)))));
  editText((text) => withEntry(text, 'keep_out', { min: spellPoint(min), max: spellPoint(max) }));
  selection.value = { wall: count };
}

export const placeWall = (index: number, { min, max }: Box3): Rewrite => (text) =>
  withValue(withValue(text, ['keep_out', index, 'min'], spellPoint(min)), ['keep_out', index, 'max'], spellPoint(max));

const unplaced = (text: string): string => OBSTACLE_KEYS.reduce((left, key) => without(left, [key]), text);

/** The selected wall, or the obstacle. */
export function removeWall(): void {
  const selected = selection.value;
  if (selected === 'obstacle') editText((text) => without(unplaced(text), ['obstacle']));
  else if (selected && 'wall' in selected && walls.value[selected.wall]) editText((text) => withoutEntry(text, 'keep_out', selected.wall));
  else return;
  selection.value = undefined;
}

/** Beside the plant, and on the ground. */
const besidePlant = ({ boundsMin }: HostInfo): number[] => [metres(WALL_GAP * plantSize().width - boundsMin[0]), metres(-boundsMin[1]), 0];

/** `files` are the model and what came with it. It stays where it was modelled, unless that is on top of the plant. */
export async function openObstacle(path: string, files: Files): Promise<void> {
  const { origin } = doc.value;
  const model = await readModel(path, files, work.value.files);
  if (origin !== doc.value.origin) return;
  editText((text) => {
    const named = withValue(unplaced(text), ['obstacle'], model.path);
    return model.coversOrigin ? withValue(named, ['obstacle_position'], besidePlant(model.info)) : named;
  }, { files: { ...work.value.files, ...model.files } });
  selection.value = 'obstacle';
  const after = work.value;
  tell(`The plant grows around ${model.path}. ${model.remark}`.trim(), ['Grow ivy on it instead', () => {
    if (work.value === after) undo();
    return openHost(path, files);
  }]);
}
