// Beside the view: the seed and state, and the recipe as controls or as text.
import { computed, effect, signal } from '@preact/signals-core';
import { Dices } from 'lucide';
import { marked } from 'marked';
import manual from '../../../../docs/lsystem.md?raw';
import { rollDice, season, seed, setSeason, setSeed } from '../edits';
import { reading } from '../engine/session';
import { kind } from '../work';
import { createControls } from './controls';
import { type Child, choice, h, iconButton, live, row, select, titled, when } from './dom';
import { Editor } from './editor';
import { createGroundChooser } from './land';
import { createMaps } from './maps';

type Tab = 'controls' | 'text' | 'maps' | 'help';

const tab = signal<Tab>('controls');
const editor = new Editor();

export function showLine(line: number): void {
  tab.value = 'text';
  editor.goTo(line);
}

function createHelp(): HTMLElement {
  // Our own page of the manual, with its links as plain words: the others are not here.
  const sections = manual.slice(manual.indexOf('\n## ')).replace(/\[([^\]\n]+)\]\([\w-]+\.md[^)]*\)/g, '$1');
  return h('article', { className: 'help', innerHTML: marked.parse(sections, { async: false }) });
}

function createSeedAndState(): HTMLElement {
  const field = h('input', { ariaLabel: 'Seed', inputMode: 'numeric', spellcheck: false });
  field.onchange = () => {
    const typed = field.value.trim();
    field.value = seed.value;
    setSeed(typed);
  };
  // The chosen state stays on offer when the text has lost it, so that it can be left.
  const states = computed(() => [...new Set(['', ...reading.value?.states ?? [], season.value])]);
  return row('variant',
    h('label', {}, 'Seed', live(field, () => ({ value: seed.value }))),
    iconButton('Roll a new seed', () => setSeed(rollDice()), Dices),
    when(() => states.value.length > 1, h('label', {}, 'Season', select(
      'Season', computed(() => states.value.map((state): [string, string] => [state, state ? titled(state) : 'Default'])),
      () => season.value, setSeason))));
}

export function createInspector(): Child[] {
  const pages: [Tab, HTMLElement][] = [['controls', createControls(() => (tab.value = 'text'))], ['text', editor.element], ['maps', createMaps()], ['help', createHelp()]];
  const tabs = choice('Show the recipe as', tab, pages.map(([name]) => [name, titled(name)]));
  when(() => kind.value === 'lsystem', tabs.lastElementChild as HTMLElement);
  effect(() => {
    if (tab.value === 'help' && kind.value !== 'lsystem') tab.value = 'controls';
  });
  return [createSeedAndState(), createGroundChooser(), tabs, ...pages.map(([name, page]) => when(() => tab.value === name, row('page', page)))];
}
