// The tools that direct a tree, and the bar for what is selected.
import { ArrowDownToDot, BrickWall, Compass, type IconNode, Minus, PenLine, Plus, Scissors, Skull, Trash2, Zap } from 'lucide';
import { canRemove, killLimb, multiplyLimb, removeLimb, selectParent, severLimb } from '../direct/limbs';
import { walls } from '../direct/recipe';
import { isDirectable, isDragging, isDrawing, isStanding, selectedLimb, selection, showsSite, skeleton, wantsToDraw } from '../direct/state';
import { addWall, removeWall } from '../direct/walls';
import { written } from '../edits';
import { isOpen } from '../timeline';
import { kind } from '../work';
import { button, h, iconButton, live, pressedWhen, row, when } from './dom';
import { createTimeline } from './timeline';

const [SCALE_STEP, FOLIAGE_STEP] = [1.15, 1.4];

interface Action {
  label: string;
  /** As `KeyboardEvent.key` has it, in lower case. */
  key: string;
  icon: IconNode;
  act(): void;
  /** It has its name on its button, and this in its tooltip. */
  help?: string;
  isPossible?(): boolean;
}

const LIMB_ACTIONS: Action[] = [
  { label: 'Parent', key: 'p', icon: ArrowDownToDot, act: selectParent, help: 'Select the stem that bears it', isPossible: () => selectedLimb.value?.stem.parent !== null },
  {
    label: 'Delete', key: 'delete', icon: Trash2, act: removeLimb, help: 'Take it off, with all that it carries',
    isPossible: () => Boolean(skeleton.value && selectedLimb.value && canRemove(skeleton.value, selectedLimb.value.stem)),
  },
  { label: 'Cut', key: 'c', icon: Scissors, act: () => severLimb('cut'), help: 'Saw it off at the white mark' },
  { label: 'Break', key: 'b', icon: Zap, act: () => severLimb('break'), help: 'Snap it at the white mark' },
  { label: 'Kill', key: 'k', icon: Skull, act: killLimb, help: 'Leave it dead and bare' },
];

const STEPPERS: Record<string, Action[]> = {
  Size: [
    { label: 'Smaller', key: '[', icon: Minus, act: () => multiplyLimb('scale', 1 / SCALE_STEP) },
    { label: 'Larger', key: ']', icon: Plus, act: () => multiplyLimb('scale', SCALE_STEP) },
  ],
  Foliage: [
    { label: 'Less foliage', key: ',', icon: Minus, act: () => multiplyLimb('foliage', 1 / FOLIAGE_STEP) },
    { label: 'More foliage', key: '.', icon: Plus, act: () => multiplyLimb('foliage', FOLIAGE_STEP) },
  ],
};

const toggleDrawing = (): boolean => (wantsToDraw.value = !wantsToDraw.value);
const toggleSite = (): boolean => (showsSite.value = !showsSite.value);
const removeSelected = (): void => (selectedLimb.value ? removeLimb() : removeWall());

const KEYS: Record<string, () => unknown> = {
  ...Object.fromEntries([...LIMB_ACTIONS, ...Object.values(STEPPERS).flat()].map(({ key, act }) => [key, act])),
  delete: removeSelected, backspace: removeSelected, d: toggleDrawing, s: toggleSite, w: addWall,
};

/** They act while a tree is in view, and not in the middle of a drag or of its life. */
export const directingKeys = (): typeof KEYS => (isDirectable.value && !isDragging.value && !isOpen.value ? KEYS : {});

const withTip = (title: string, element: HTMLButtonElement): HTMLButtonElement => Object.assign(element, { title });

const hasAge = (): boolean => kind.value === 'species';
const siteButton = (label: string, tip: string): HTMLButtonElement => withTip(tip, pressedWhen(() => showsSite.value, button(label, toggleSite, Compass)));

export const createDirectingTools = (): HTMLElement => when(() => isDirectable.value && !isOpen.value, row('tools directing',
  when(hasAge, siteButton('Age and site', 'Age on a rule; wind, lean, light and slope as arrows (S)')),
  when(() => !hasAge(), siteButton('Site', 'Wind, lean, light and slope, as arrows (S)')),
  withTip('Drag from the wood to draw a limb (D)', live(pressedWhen(() => isDrawing.value, button('Draw a limb', toggleDrawing, PenLine)), () => ({ disabled: !isStanding.value }))),
  withTip('Add a box that it grows around (W). Or drop a model on the view.', button('Add a wall', addWall, BrickWall))));

function actionButton({ label, key, icon, act, help, isPossible }: Action): HTMLElement {
  const shortcut = key.replace(/^./, (first) => first.toUpperCase());
  return live(help ? withTip(`${help} (${shortcut})`, button(label, act, icon)) : iconButton(label, act, icon, shortcut), () => ({ disabled: isPossible?.() === false }));
}

function wallName(): string | undefined {
  const selected = isDirectable.value ? selection.value : undefined;
  if (selected === 'obstacle') return written(['obstacle']);
  return selected && 'wall' in selected && walls.value[selected.wall] ? `Wall ${selected.wall + 1}` : undefined;
}

let hasSelected = false;

function hint(): string {
  hasSelected ||= selection.value !== undefined;
  if (!isDirectable.value || isOpen.value || selectedLimb.value || wallName()) return '';
  if (isDrawing.value) return 'Drag from the wood to draw a limb, or from “Trunk” to draw the trunk.';
  if (showsSite.value) return `${hasAge() ? 'Slide the years up or down. ' : ''}Pull a tag outward, the way that it should act.`;
  return hasSelected ? '' : 'Click a limb to cut it, bend it or take it off.';
}

export function createSelectionBar(): HTMLElement {
  const name = (read: () => string | undefined): HTMLElement => live(h('b'), () => ({ textContent: read() ?? '' }));
  return row('selection',
    createTimeline(),
    when(() => selectedLimb.value !== undefined, h('div', { className: 'tools', role: 'toolbar', ariaLabel: 'The selected limb' },
      name(() => selectedLimb.value?.stem.id), ...LIMB_ACTIONS.map(actionButton),
      ...Object.entries(STEPPERS).map(([label, pair]) => row('group', h('span', { className: 'hint' }, label), ...pair.map(actionButton))))),
    when(() => wallName() !== undefined, h('div', { className: 'tools', role: 'toolbar', ariaLabel: 'The selected wall' },
      name(wallName), h('span', { className: 'hint' }, 'Drag it to move it.'), button('Delete', removeWall, Trash2))),
    live(h('p', { className: 'tools hint' }), () => ({ textContent: hint(), hidden: !hint() })));
}
