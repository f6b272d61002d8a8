// Presses in the view. A drag rewrites the text as it was at the press, and is one step of undo.
import { Vector2 } from 'three/webgpu';
import { editText } from '../edits';
import type { Stage } from '../view/stage';
import { cancelGesture, doc, endGesture, work } from '../work';
import type { Rewrite } from './recipe';
import { holdsCamera, isDragging } from './state';

/** A press that moves no further is a click. A finger is less steady than a mouse. */
const CLICK_PIXELS = { mouse: 4, touch: 9 };

/** For each pixel that the pointer reaches. */
export type Drag = (to: Vector2) => Rewrite;

interface Press {
  pointer: number;
  start: Vector2;
  /** From the pointer to what it holds. */
  offset: Vector2;
  /** Without one, the view is being turned. */
  drag?: Drag;
  /** Of the document, and its text at the press. */
  origin: number;
  text: string;
  hasMoved: boolean;
  freesCamera?: boolean;
  onClick?(): void;
}

export interface Responder {
  /** What a drag from here would do, unless it would turn the view. */
  grab(at: Vector2, isTouch: boolean): Drag | undefined;
  click(at: Vector2, isTouch: boolean): void;
}

export class Gestures {
  #press?: Press;

  constructor(private readonly stage: Stage, responder: Responder) {
    const { canvas, controls } = stage;
    // In the capture phase, to come before the orbit's own listener.
    window.addEventListener('pointerdown', (event) => {
      this.cancel(); // a second finger makes it a pinch
      if (event.target !== canvas || event.button !== 0 || !event.isPrimary) return;
      const [at, isTouch] = [this.#placeOf(event), event.pointerType === 'touch'];
      const drag = responder.grab(at, isTouch);
      this.begin(event, drag, at, { onClick: () => responder.click(at, isTouch) });
      if (!drag) return;
      const [{ LEFT }, { ONE }] = [controls.mouseButtons, controls.touches];
      controls.mouseButtons.LEFT = controls.touches.ONE = null;
      window.addEventListener('pointerdown', () => ([controls.mouseButtons.LEFT, controls.touches.ONE] = [LEFT, ONE]), { once: true });
    }, { capture: true });
    window.addEventListener('pointermove', (event) => this.#move(event));
    window.addEventListener('pointerup', (event) => this.#release(event));
    window.addEventListener('pointercancel', () => this.cancel());
  }

  #placeOf({ clientX, clientY }: PointerEvent): Vector2 {
    const { left, top } = this.stage.canvas.getBoundingClientRect();
    return new Vector2(clientX - left, clientY - top);
  }

  /** `held` is the pixel that follows the pointer. */
  begin(event: PointerEvent, drag: Drag | undefined, held: Vector2, also: Pick<Press, 'freesCamera' | 'onClick'>): void {
    const start = this.#placeOf(event);
    if (drag) (event.target as Element).setPointerCapture(event.pointerId);
    this.#press = { pointer: event.pointerId, start, offset: held.clone().sub(start), drag, origin: doc.value.origin, text: work.value.text, hasMoved: false, ...also };
  }

  #move(event: PointerEvent): void {
    const press = this.#press;
    if (press?.pointer !== event.pointerId || press.origin !== doc.value.origin) return;
    const to = this.#placeOf(event);
    press.hasMoved ||= to.distanceTo(press.start) > CLICK_PIXELS[event.pointerType === 'touch' ? 'touch' : 'mouse'];
    if (!press.hasMoved || !press.drag) return;
    isDragging.value = true;
    holdsCamera.value = !press.freesCamera;
    const rewrite = press.drag(to.add(press.offset));
    editText(() => rewrite(press.text), {}, press);
  }

  #release(event: PointerEvent): void {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    this.#press = undefined;
    isDragging.value = holdsCamera.value = false;
    endGesture();
    if (!press.hasMoved) press.onClick?.();
  }

  /** Takes back what the drag has done so far. Says whether there was one. */
  cancel(): boolean {
    const [press, wasDragging] = [this.#press, isDragging.value];
    this.#press = undefined;
    isDragging.value = holdsCamera.value = false;
    if (press) cancelGesture(press);
    return wasDragging;
  }
}
