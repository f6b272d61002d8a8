// Lines and handles over the view. They keep their size on screen, and nothing hides them.
import { effect } from '@preact/signals-core';
import type { Vector2, Vector3 } from 'three/webgpu';
import { h, row } from '../ui/dom';
import type { Drag, Gestures } from './gestures';
import type { Lens } from './lens';

export const INK = '#ffb02e';
const OUTLINE = '#00000066';
const FONT = '600 11px system-ui, sans-serif';
const RING_STEP = 5;

export interface Handle {
  /** Tells it from the others, and is its tooltip. */
  name: string;
  at: Vector2;
  /** Written on it. Without one it is a dot. */
  label?: string;
  color?: string;
  /** It slides up and down a rule that is fixed in the view, so the camera is free to follow the plant. */
  isOnRule?: boolean;
  /** Its drag is given where the handle is pulled to. */
  grab(): Drag;
}

/** What is drawn for one frame. */
export class Sketch {
  readonly handles: Handle[] = [];

  constructor(readonly lens: Lens, readonly context: CanvasRenderingContext2D) {}

  stroke(pixels: Vector2[], color: string, width: number): void {
    Object.assign(this.context, { strokeStyle: color, lineWidth: width, lineCap: 'round', lineJoin: 'round' });
    this.context.beginPath();
    for (const { x, y } of pixels) this.context.lineTo(x, y);
    this.context.stroke();
  }

  /** With a dark edge, so that it shows against the sky too. */
  line(pixels: Vector2[], color = INK, width = 2): void {
    this.stroke(pixels, OUTLINE, width + 2);
    this.stroke(pixels, color, width);
  }

  /** It ends at the pixel. */
  text(words: string, { x, y }: Vector2): void {
    Object.assign(this.context, { font: FONT, textAlign: 'right', textBaseline: 'middle', strokeStyle: OUTLINE, lineWidth: 3, fillStyle: '#ffffff' });
    this.context.strokeText(words, x, y);
    this.context.fillText(words, x, y);
  }

  /** Through the pixel that `onRing` gives for each angle, in degrees. */
  ring(onRing: (degrees: number) => Vector2): void {
    this.line(Array.from({ length: 360 / RING_STEP + 1 }, (_, i) => onRing(RING_STEP * i)), '#ffffffb0', 1);
  }

  /** None, if any lies behind the camera. */
  pixelsOf(points: Vector3[]): Vector2[] {
    return points.every((point) => this.lens.isInFront(point)) ? points.map((point) => this.lens.pixelOf(point)) : [];
  }

  handleAt(point: Vector3, handle: Omit<Handle, 'at'>): void {
    for (const at of this.pixelsOf([point])) this.handles.push({ ...handle, at });
  }
}

/** `draw` runs after each frame, and whenever a signal that it reads changes. */
export function createOverlay(lens: Lens, gestures: Gestures, draw: (sketch: Sketch) => void): HTMLElement {
  const [canvas, knobs] = [h('canvas'), row('')];
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  let elements = new Map<string, HTMLElement>();

  function place(handle: Handle): [string, HTMLElement] {
    const { name, at, label = '', color = INK, isOnRule } = handle;
    const element = elements.get(name) ?? knobs.appendChild(h('div', { className: 'handle', title: name }));
    element.onpointerdown = (event) => {
      if (event.button === 0 && event.isPrimary) gestures.begin(event, handle.grab(), at, { freesCamera: isOnRule });
    };
    element.classList.toggle('on-rule', Boolean(isOnRule));
    element.textContent = label;
    Object.assign(element.style, { left: `${at.x}px`, top: `${at.y}px`, background: color });
    return [name, element];
  }

  function redraw(): void {
    const { x: width, y: height } = lens.size.multiplyScalar(devicePixelRatio).round();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const sketch = new Sketch(lens, context);
    draw(sketch);
    const placed = new Map(sketch.handles.map(place));
    for (const [name, element] of elements) if (!placed.has(name)) element.remove();
    elements = placed;
  }

  effect(redraw);
  lens.stage.afterFrame.push(redraw);
  return row('overlay', canvas, knobs);
}
