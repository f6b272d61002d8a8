// The button that plays a tree's life, and the bar that it opens.
import { Check, Pause, Play, X, createElement } from 'lucide';
import { canPlay, closeTimeline, hasLife, isOpen, isPlaying, keepAge, playOrPause, progress, scrubTo, shownAge } from '../timeline';
import { button, counted, h, live, liveChildren, when } from './dom';

/** Places on the slider. An arrow key moves by one. */
const STEPS = 200;

export function createPlayButton(): HTMLElement {
  const element = h('button', { type: 'button', className: 'icon', onclick: playOrPause });
  liveChildren(element, () => [createElement(isPlaying.value ? Pause : Play, { 'aria-hidden': 'true' })]);
  return live(element, () => {
    const label = isPlaying.value ? 'Pause' : 'Play its life';
    return { ariaLabel: label, title: label, hidden: !hasLife.value, disabled: !canPlay.value };
  });
}

export function createTimeline(): HTMLElement {
  const years = (): string => (shownAge.value ? counted(shownAge.value, 'year') : '');
  const slider = h('input', { type: 'range', min: '0', max: String(STEPS), ariaLabel: 'Year', oninput: () => scrubTo(slider.valueAsNumber / STEPS) });
  return when(() => isOpen.value, h('div', { className: 'tools timeline', role: 'toolbar', ariaLabel: 'Timeline' },
    live(h('b'), () => ({ textContent: years() })),
    live(slider, () => ({ valueAsNumber: STEPS * progress.value, ariaValueText: years() })),
    live(button('Keep this age', keepAge, Check), () => ({ disabled: !shownAge.value })),
    Object.assign(button('Go back', closeTimeline, X), { title: 'To the recipe’s own tree (Escape)' })));
}
