// Down the side: the user's documents of the kind in view, and the presets.
import type { Preset } from '@midori/wasm';
import { computed, signal } from '@preact/signals-core';
import { X } from 'lucide';
import { stemOf } from '../attachments';
import { catalogue } from '../catalogue';
import { tryIvy } from '../hosts';
import { entries, openEntry, remove } from '../storage/documents';
import { type Entry, doc, isPreset, kind, presetDoc, show } from '../work';
import { ask } from './dialogs';
import { type Child, h, iconButton, live, liveChildren, pressedWhen, row, titled, when } from './dom';
import { tell } from './notices';

function timeOf(changed: number): string {
  const date = new Date(changed);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { hour: 'numeric', minute: '2-digit' } : { day: 'numeric', month: 'short' });
}

async function confirmRemoval(entry: Entry): Promise<void> {
  if (await ask(`Delete ${entry.name}?`, 'Its history and attached files go with it. Files that you have saved stay.', ['Delete'])) await remove(entry);
}

function createDocuments(): HTMLElement {
  const listed = computed(() => entries.value.filter((entry) => entry.kind === kind.value));
  // Or the rows would be made again at each step of a drag.
  const looks = computed(() => JSON.stringify([doc.value.id, listed.value.map(({ id, name, changed }) => [id, name, timeOf(changed)])]));
  const rowOf = (entry: Entry): HTMLElement => h('li', {},
    h('button', { title: entry.name, ariaPressed: String(entry.id === doc.peek().id), onclick: () => void openEntry(entry) },
      h('span', {}, stemOf(entry.name)), h('small', {}, timeOf(entry.changed))),
    iconButton(`Delete ${entry.name}`, () => confirmRemoval(entry), X));
  return when(() => listed.value.length > 0, row('documents',
    h('h2', {}, 'Your work'),
    liveChildren(h('ul', { ariaLabel: 'Your work' }), () => (looks.value ? listed.peek().map(rowOf) : []))));
}

function openPreset({ name, kind: of }: Preset): void {
  kind.value = of;
  const before = doc.value;
  if (of === 'ivy') return void tryIvy(name);
  show(presetDoc(of, name));
  if (!isPreset(before)) tell(`${before.name} is kept in the list.`);
}

const query = signal('');
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function matches({ name, commonName, scientificName, biome, tags }: Preset, words: string[]): boolean {
  const labels = [name, commonName, scientificName, biome, ...tags].join(' ').toLowerCase();
  return words.every((word) => labels.includes(word));
}

/** A search looks through every kind: one who wants a fern need not know that it is an L-system. */
const found = computed(() => {
  const words = wordsOf(query.value);
  return catalogue.presets.filter((preset) => (words.length ? matches(preset, words) : preset.kind === kind.value));
});

function createSearch(presets: HTMLElement): HTMLElement {
  const box = h('input', { type: 'search', id: 'search', placeholder: 'Name, biome or tag', ariaLabel: 'Search the library', title: 'Search the library (/)', spellcheck: false });
  const first = (): HTMLElement | null => presets.querySelector('button:not([hidden])');
  const keys: Record<string, () => unknown> = {
    Enter: () => first()?.click(),
    ArrowDown: () => first()?.focus(),
    Escape: () => (box.value ? (query.value = box.value = '') : box.blur()),
  };
  box.oninput = () => (query.value = box.value);
  box.onkeydown = (event) => {
    if (event.isComposing || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  };
  return box;
}

function presetButton(preset: Preset): HTMLElement {
  const { name, kind: of, scientificName, biome, tags } = preset;
  const title = [scientificName, [biome, ...tags].filter(Boolean).map(titled).join(', ')].filter(Boolean).join('\n');
  return when(() => found.value.includes(preset), pressedWhen(() => doc.value.id === name,
    h('button', { className: of, title, onclick: () => openPreset(preset) }, h('img', { src: `thumbnails/${name}.png`, alt: '' }), titled(name))));
}

export function createLibrary(): Child[] {
  const presets = row('presets', ...catalogue.presets.map(presetButton));
  return [
    createDocuments(),
    h('h2', {}, 'Library'),
    createSearch(presets),
    live(h('p', { role: 'status' }), () => ({ textContent: found.value.length ? '' : `Nothing matches “${query.value.trim()}”.` })),
    presets,
    h('p', { className: 'hint' }, 'Or drop your own recipes, models and images on the window.'),
  ];
}
