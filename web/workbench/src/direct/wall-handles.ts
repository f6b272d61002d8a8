// Walls and the obstacle in the view, and the handles of the one that is selected.
import { effect } from '@preact/signals-core';
import { Box3, BoxGeometry, Group, MathUtils, Mesh, MeshStandardNodeMaterial, type Ray, Raycaster, type Vector2, Vector3 } from 'three/webgpu';
import { withValue } from '../edits';
import { shown } from '../engine/session';
import { HostModel, STONE } from '../view/host';
import type { Drag } from './gestures';
import type { Lens } from './lens';
import type { Sketch } from './overlay';
import { degreesOf, heading, obstaclePlace, spellPoint, walls, wholeDegrees } from './recipe';
import { type Selection, isDirectable, selection } from './state';
import { placeWall } from './walls';

const UP = new Vector3(0, 1, 0);
/** In pixels: from a face to its handle, which parts those of a thin wall, and the radius of the obstacle's ring. */
const [STANDOFF, TURN_RADIUS] = [12, 90];
/** In metres. */
const THINNEST = 0.02;
/** A box is no part of the export, so the plant shows through it. */
const WALL_OPACITY = 0.72;

const cornerOf = ({ min, max }: Box3, i: number): Vector3 => new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);

function outline(sketch: Sketch, corner: (i: number) => Vector3): void {
  for (let i = 0; i < 8; i++) for (const bit of [1, 2, 4]) if (!(i & bit)) sketch.line(sketch.pixelsOf([corner(i), corner(i | bit)]), undefined, 1.5);
}

/** A handle a little way off a point, whose drag gives the metres moved along an axis. */
function slider(sketch: Sketch, name: string, point: Vector3, axis: Vector3, move: (metres: number) => ReturnType<Drag>): void {
  for (const pixel of sketch.pixelsOf([point])) {
    const span = sketch.lens.spanOf(point, axis);
    const at = pixel.add(span.clone().setLength(STANDOFF));
    sketch.handles.push({ name, at, grab: () => (to) => move(to.sub(at).dot(span) / span.lengthSq()) });
  }
}

function drawWall(sketch: Sketch, index: number, box: Box3): void {
  outline(sketch, (i) => cornerOf(box, i));
  for (const [axis, letter] of ['X', 'Y', 'Z'].entries()) {
    for (const [end, sign] of [['min', -1], ['max', 1]] as const) {
      const [now, depth] = [box[end].getComponent(axis), box.getSize(new Vector3()).getComponent(axis)];
      slider(sketch, `${sign < 0 ? '−' : '+'}${letter} face`, box.getCenter(new Vector3()).setComponent(axis, now), new Vector3().setComponent(axis, sign), (outward) => {
        const resized = box.clone();
        resized[end].setComponent(axis, now + sign * Math.max(outward, THINNEST - depth));
        return placeWall(index, resized);
      });
    }
  }
}

const placeObstacle = (position: Vector3): ReturnType<Drag> => (text) => withValue(text, ['obstacle_position'], spellPoint(position));

export class Walls extends Group {
  readonly #boxes = new Group();
  readonly #obstacle = new HostModel();

  constructor(private readonly lens: Lens) {
    super();
    const [cube, stone] = [new BoxGeometry(), new MeshStandardNodeMaterial({ color: STONE, roughness: 0.9, transparent: true, opacity: WALL_OPACITY })];
        this.add(this.#boxes, this.#obstacle);
    let drawn = '';
    effect(() => {
      const boxes = isDirectable.value ? walls.value : [];
      const { position, turn } = obstaclePlace.value;
      for (const mesh of this.#boxes.children.slice(boxes.length)) mesh.removeFromParent();
      boxes.forEach((box, i) => {
        const mesh = this.#boxes.children[i] ?? Object.assign(new Mesh(cube, stone), { castShadow: true, receiveShadow: true });
        box.getCenter(mesh.position);
        box.getSize(mesh.scale).addScalar(Number.EPSILON);
        if (!mesh.parent) this.#boxes.add(mesh);
      });
      this.#obstacle.show(isDirectable.value ? shown.value?.obstacle : undefined);
      this.#obstacle.position.copy(position);
      this.#obstacle.rotation.y = -MathUtils.degToRad(turn);
      this.updateMatrixWorld();
            // Any edit comes here, and a frame that began now would hold up the new shape.
      const placing = JSON.stringify([boxes, position, turn]);
      if (placing !== drawn) lens.stage.invalidate();
      drawn = placing;
    });
  }

  /** The nearest along a ray. */
  pick({ origin, direction }: Ray): { selection: Selection; point: Vector3; distance: number } | undefined {
    const [hit] = new Raycaster(origin, direction).intersectObjects([...this.#boxes.children, this.#obstacle].filter(({ visible }) => visible));
    return hit && { ...hit, selection: hit.object === this.#obstacle ? 'obstacle' : { wall: this.#boxes.children.indexOf(hit.object) } };
  }

  /** A drag on the selected one slides it, at its own height. */
  grab(at: Vector2, ray: Ray): Drag | undefined {
    const hit = this.pick(ray);
    if (!hit || JSON.stringify(hit.selection) !== JSON.stringify(selection.value)) return undefined;
    const moveTo = (to: Vector2): Vector3 => this.lens.toLevel(hit.point, to.sub(at)).divideScalar(this.lens.pixelsPerMetre(hit.point));
    const [{ position }, boxes, picked] = [obstaclePlace.value, walls.value, hit.selection];
    if (typeof picked === 'object' && 'wall' in picked) return (to) => placeWall(picked.wall, new Box3().copy(boxes[picked.wall] as Box3).translate(moveTo(to)));
    return (to) => placeObstacle(moveTo(to).add(position));
  }

  /** It turns about its own middle, wherever its origin lies. */
  #drawObstacle(sketch: Sketch): void {
    const { bounds, matrixWorld } = this.#obstacle;
    const { position, turn } = obstaclePlace.value;
    const [pivot, top] = [bounds.getCenter(new Vector3()).applyMatrix4(matrixWorld), bounds.getCenter(new Vector3()).setY(bounds.max.y).applyMatrix4(matrixWorld)];
    outline(sketch, (i) => cornerOf(bounds, i).applyMatrix4(matrixWorld));
    slider(sketch, 'Raise or sink', top, UP, (rise) => placeObstacle(position.clone().addScaledVector(UP, rise)));
    for (const middle of sketch.pixelsOf([pivot])) {
      const onRing = (degrees: number): Vector2 => this.lens.fromLevel(pivot, heading(degrees).multiplyScalar(TURN_RADIUS)).add(middle);
      sketch.ring(onRing);
      sketch.handles.push({ name: 'Turn', label: 'Turn', at: onRing(turn), grab: () => (to) => (text) => {
        const turned = wholeDegrees(degreesOf(this.lens.toLevel(pivot, to.clone().sub(middle))));
        const swung = position.clone().sub(pivot).applyAxisAngle(UP, MathUtils.degToRad(turn - turned)).add(pivot);
        return withValue(placeObstacle(swung)(text), ['obstacle_turn'], turned);
      } });
    }
  }

  draw(sketch: Sketch): void {
    const selected = selection.value;
    if (selected === 'obstacle' && shown.value?.obstacle) this.#drawObstacle(sketch);
    if (typeof selected !== 'object' || !('wall' in selected)) return;
    const box = walls.value[selected.wall];
    if (box) drawWall(sketch, selected.wall, box);
  }
}
