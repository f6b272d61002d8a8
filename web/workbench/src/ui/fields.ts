// One control for one field of a recipe.
import type { Schema, Value } from '@midori/wasm';
import type { Controller, GUI } from 'lil-gui';
import { FolderOpen, RotateCcw } from 'lucide';
import { takeDrops } from '../drops';
import { type Opened, pickFiles } from '../opening';
import { endGesture } from '../work';
import { iconButton } from './dom';
import { tell } from './notices';
import { numberFrom } from './numbers';
import type { Range } from './ranges';

export interface Field {
  label: string;
  /** Its path in the recipe, for the tooltip. */
  key: string;
  schema: Schema;
  /** Of its slider, while it has this value. */
  range(value: number | undefined): Range;
  step?: number;
  /** Equal moves of its slider multiply it by as much. */
  logarithmic?: boolean;
  /** What it comes to while it is not set. */
  unset?(): number | undefined;
  /** If it names a file: of which types, and what to do with one. */
  file?: { extensions: string[]; take(files: Opened[]): unknown };
  /** `during` is the same throughout one drag or one spell of typing. */
  write(value: Value, during: unknown): void;
  reset(): void;
}

/** Undefined is a field that is not set and has no plain default. */
export type Refresh = (value: Value | undefined) => void;

const [DIGITS, LOGARITHMIC_DIGITS] = [3, 2];
const BOX_CHARACTERS = 6;
const UNSET = 'auto';
const SHORT_UNITS: Record<string, string> = { m: 'm', 'm/s': 'm/s', 'per m': '/m', degrees: '°', radians: 'rad', pixels: 'px' };
const GREY = [0.5, 0.5, 0.5];

const isNumeric = ({ type }: Schema): boolean => type === 'number' || type === 'integer';
const isHexColor = ({ key, schema }: Field): boolean => schema.type === 'string' && /(color\w*|\.base)$/.test(key);

/** What a control holds for a value, and the value for what it holds. */
interface Codec {
  add(gui: GUI, model: { held: unknown }): Controller;
  show(value: Value | undefined): unknown;
  read(held: never): Value | undefined;
}

/** What is typed counts at Enter or on leaving the box, and may lie beyond the slider. */
function takeTyping(box: HTMLInputElement, { label, schema }: Field, take: (typed: number) => void): void {
  let isTyped = false;
  Object.assign(box, { type: 'text', inputMode: schema.minimum !== undefined && schema.minimum >= 0 ? 'decimal' : 'text' });
  // In the capture phase, since lil-gui would read "0,5" as 0, and "1x" as 1.
  box.addEventListener('input', (event) => {
    isTyped = true;
    event.stopImmediatePropagation();
  }, { capture: true });
  box.addEventListener('blur', () => {
    const typed = numberFrom(box.value, schema.type === 'integer');
    if (isTyped && typed !== undefined) take(typed);
    else if (isTyped && box.value.trim()) tell(`${label} needs a number, not "${box.value}".`);
    isTyped = false;
  }, { capture: true });
}

function numberCodec(field: Field): Codec {
  const { schema, step = schema.type === 'integer' ? 1 : undefined } = field;
  let [low, high] = field.range(undefined);
  let slider: Controller | undefined;
  let suited: number | undefined;
  let [isTyped, dragged] = [false, NaN];
  return {
    add(gui, model) {
      const controller = slider = gui.add(model as { held: number }, 'held', low, high, step);
      takeTyping(controller.domElement.querySelector('input') as HTMLInputElement, field, (typed) => {
        isTyped = true;
        controller.load(typed);
        isTyped = false;
      });
      return controller;
    },
    show(value) {
      const number = typeof value === 'number' ? value : undefined;
      // The slider suits the present value, so a typo's stretch goes with the typo. Its own drags leave it as it is.
      if (number !== dragged) [suited, dragged] = [number, NaN];
      [low, high] = field.range(suited);
      slider?.min(low).max(high);
      if (number === undefined) return low;
      return String(number).length > BOX_CHARACTERS && number % 1 ? Number(number.toPrecision(DIGITS)) : number;
    },
    read(held: number) {
      const places = Math.max(DIGITS - Math.ceil(Math.log10(high - low || 1)), 0);
      return isTyped ? held : dragged = step ? held : Math.min(Math.max(Number(held.toFixed(places)), low), high);
    },
  };
}

/** The slider holds the logarithm, and the box shows the number. */
function logarithmicCodec(field: Field): Codec {
  let slider: Controller | undefined;
  let [number, typed]: (number | undefined)[] = [];
  return {
    add(gui, model) {
      const controller = slider = gui.add(model as { held: number }, 'held', 0, 1);
      const [box, display] = [controller.domElement.querySelector('input') as HTMLInputElement, controller.updateDisplay.bind(controller)];
      controller.updateDisplay = () => {
        const text = box.value;
        display();
        Object.assign(box, { value: box.matches(':focus') ? text : String(number ?? ''), placeholder: String(field.unset?.() ?? UNSET) });
        return controller;
      };
      takeTyping(box, field, (value) => {
        controller.load(Math.log(Math.max(typed = value, Number.MIN_VALUE)));
        typed = undefined;
      });
      return controller;
    },
    show(value) {
      number = typeof value === 'number' ? value : undefined;
      const [low, high] = field.range(number);
      slider?.min(Math.log(low)).max(Math.log(high));
      return Math.log(number ?? field.unset?.() ?? low);
    },
    read: (held: number) => (number = typed ?? Number(Math.exp(held).toPrecision(LOGARITHMIC_DIGITS))),
  };
}

function listFrom(text: string): Value | undefined {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return undefined; // half typed
  }
}

function codecOf(field: Field): Codec {
  const { schema } = field;
  const same = (held: Value): Value => held;
  const plain = (gui: GUI, model: { held: unknown }): Controller => gui.add(model, 'held');
  const swatch = (gui: GUI, model: { held: unknown }): Controller => gui.addColor(model, 'held');
  const words = schema.enum?.filter((word) => typeof word === 'string');
  if (words?.length) return { add: (gui, model) => gui.add(model, 'held', words), show: (value) => value ?? UNSET, read: same };
  if (isNumeric(schema)) return (field.logarithmic ? logarithmicCodec : numberCodec)(field);
  if (schema.type === 'boolean') return { add: plain, show: (value) => value === true, read: same };
  if (isHexColor(field)) return { add: swatch, show: (value) => value ?? '#808080', read: same };
  if (schema['x-unit'] === 'sRGB' && schema.items?.type === 'number') {
    return { add: swatch, show: (value) => [...(Array.isArray(value) ? value : GREY)], read: (held: number[]) => held.map((part) => Number(part.toFixed(DIGITS))) };
  }
  if (schema.type === 'array') return { add: plain, show: (value) => JSON.stringify(value ?? []).replaceAll(',', ', '), read: listFrom };
  return { add: plain, show: (value) => (typeof value === 'object' ? '' : String(value ?? '')), read: same };
}

export function addField(gui: GUI, field: Field, first: Value | undefined): { element: HTMLElement; refresh: Refresh } {
  const codec = codecOf(field);
  const model = { held: codec.show(first) };
  const controller = codec.add(gui, model).name(field.label);
  const element = controller.domElement;
  const box = element.querySelector<HTMLInputElement>('input[type=text], input[type=number]');
  const unit = field.schema['x-unit'];
  let isHeld = false;
  let latest = first;

  const refresh: Refresh = (value) => {
    latest = value;
    if (isHeld) return; // answers lag behind the hand
    model.held = codec.show(value);
    controller.updateDisplay();
    element.classList.toggle('unset', value === undefined);
    if (box && value === undefined) box.value = '';
  };
  controller.onChange((held: unknown) => {
    const value = codec.read(held as never);
    isHeld = true;
    if (value !== undefined) field.write(latest = value, controller);
  }).onFinishChange(() => {
    isHeld = false;
    endGesture();
    refresh(latest);
  });
  box?.addEventListener('blur', () => refresh(latest));
  if (box) box.placeholder = UNSET;
  controller.$name.dataset.unit = SHORT_UNITS[unit ?? ''] ?? '';
  element.dataset.key = field.key;
  element.title = `${field.key}${unit ? ` (${unit})` : ''}\n${field.schema.description?.replace(/\[(.*?)\]\(.*?\)|`/g, '$1') ?? ''}`;
  const { file } = field;
  if (file) {
    if (box) box.placeholder = 'drop a file here';
    takeDrops(element, file.take);
    controller.$widget.append(iconButton(`Choose a file for ${field.key}`, async () => file.take(await pickFiles(field.label, file.extensions)), FolderOpen));
  }
  element.append(iconButton(`Reset ${field.key}`, () => field.reset(), RotateCcw));
  refresh(first);
  return { element, refresh };
}
