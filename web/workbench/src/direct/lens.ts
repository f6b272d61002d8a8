// Between pixels of the view and places in the scene.
import { MathUtils, Plane, Vector2, Vector3 } from 'three/webgpu';
import type { Stage } from '../view/stage';
import type { Aim } from './stems';

/** What is seen nearly edge-on is dragged as if it were this much open, or a pixel would be many metres. */
const LEAST_OPENING = 0.38;

export class Lens {
  constructor(readonly stage: Stage) {}

  /** The width of a pixel, a metre from the camera. */
  get #pixel(): number {
    return (2 * Math.tan(MathUtils.degToRad(this.stage.camera.fov / 2))) / this.stage.canvas.clientHeight;
  }

  get size(): Vector2 {
    return new Vector2(this.stage.canvas.clientWidth, this.stage.canvas.clientHeight);
  }

  isInFront(point: Vector3): boolean {
    return point.clone().applyMatrix4(this.stage.camera.matrixWorldInverse).z < -this.stage.camera.near;
  }

  pixelOf(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.stage.camera);
    return new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size);
  }

  pixelsPerMetre(at: Vector3): number {
    return 1 / (this.#pixel * this.stage.camera.position.distanceTo(at));
  }

  aim({ x, y }: Vector2, slack: number): Aim {
    return { ray: this.stage.rayThrough(x, y), pixel: this.#pixel, slack };
  }

  /** The point under a pixel, in the plane `through` a point that faces the camera. */
  facing(through: Vector3, { x, y }: Vector2): Vector3 {
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.stage.camera.getWorldDirection(new Vector3()), through);
    return this.stage.rayThrough(x, y).intersectPlane(plane, new Vector3()) ?? through.clone();
  }

  /** The level directions that go right and down the view at a point, and how much the second is foreshortened. */
  #levelAxes(at: Vector3): { right: Vector3; near: Vector3; opening: number } {
    const right = new Vector3().setFromMatrixColumn(this.stage.camera.matrixWorld, 0);
    const opening = Math.max(this.stage.camera.position.clone().sub(at).normalize().y, LEAST_OPENING);
    return { right, near: new Vector3(-right.z, 0, right.x), opening };
  }

  /** The level move that a move across the view stands for. Its length is still in pixels. */
  toLevel(at: Vector3, { x, y }: Vector2): Vector3 {
    const { right, near, opening } = this.#levelAxes(at);
    return right.multiplyScalar(x).addScaledVector(near, y / opening);
  }

  /** The reverse of `toLevel`. */
  fromLevel(at: Vector3, move: Vector3): Vector2 {
    const { right, near, opening } = this.#levelAxes(at);
    return new Vector2(move.dot(right), move.dot(near) * opening);
  }

  /** The pixels that a metre along an axis spans. */
  spanOf(at: Vector3, axis: Vector3): Vector2 {
    const scale = this.pixelsPerMetre(at);
    const span = this.pixelOf(at.clone().addScaledVector(axis, 1 / scale)).sub(this.pixelOf(at));
    return (span.lengthSq() ? span : span.setY(1)).clampLength(LEAST_OPENING, Infinity).multiplyScalar(scale);
  }
}
