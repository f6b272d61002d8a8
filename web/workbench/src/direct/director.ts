// Directing a plant in the view: what a press meets, and what is drawn over it.
import { effect } from '@preact/signals-core';
import type { Vector2 } from 'three/webgpu';
import { closeTimeline, isOpen } from '../timeline';
import type { Stage } from '../view/stage';
import { drawAge } from './age-handle';
import { type Drag, Gestures } from './gestures';
import { Lens } from './lens';
import { drawLimbs, grabLimb, pickLimb } from './limb-handles';
import { createOverlay } from './overlay';
import { drawSite } from './site-handles';
import { fetchSkeleton, isDirectable, isDrawing, selection, showsSite, wantsToDraw } from './state';
import { Walls } from './wall-handles';

/** The pixels by which a press may miss. */
const slackOf = (isTouch: boolean): number => (isTouch ? 14 : 7);

/** The timeline's tree is not the recipe's, so an edit would meet other limbs. */
const takesPresses = (): boolean => isDirectable.value && !isOpen.value;

export class Director {
  readonly overlay: HTMLElement;
  readonly #lens: Lens;
  readonly #walls: Walls;
  readonly #gestures: Gestures;

  constructor(stage: Stage) {
    this.#lens = new Lens(stage);
    this.#walls = new Walls(this.#lens);
    stage.scene.add(this.#walls);
    this.#gestures = new Gestures(stage, { grab: (at, isTouch) => this.#grab(at, isTouch), click: (at, isTouch) => void this.#select(at, isTouch) });
    this.overlay = createOverlay(this.#lens, this.#gestures, (sketch) => {
      if (!takesPresses()) return;
      drawLimbs(sketch);
      this.#walls.draw(sketch);
      if (!showsSite.value) return;
      drawAge(sketch);
      drawSite(sketch);
    });
    effect(() => void stage.canvas.classList.toggle('drawing-limbs', isDrawing.value));
  }

  #grab(at: Vector2, isTouch: boolean): Drag | undefined {
    if (!takesPresses()) return undefined;
    const aim = this.#lens.aim(at, slackOf(isTouch));
    return grabLimb(this.#lens, at, aim) ?? this.#walls.grab(at, aim.ray);
  }

  async #select(at: Vector2, isTouch: boolean): Promise<void> {
    if (!takesPresses()) return;
    const aim = this.#lens.aim(at, slackOf(isTouch));
    const whole = await fetchSkeleton();
    const [limb, wall] = [whole && pickLimb(whole, aim), this.#walls.pick(aim.ray)];
    selection.value = limb && (!wall || limb.distance < wall.distance) ? { stem: limb.stem, at: limb.at } : wall?.selection;
  }

  /** Gives up the drag, or else the timeline, the selection and the drawing tool. */
  escape(): void {
    closeTimeline();
    if (!this.#gestures.cancel()) [selection.value, wantsToDraw.value] = [undefined, false];
  }
}
