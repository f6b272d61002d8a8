// The documents that are open, one of each kind, with their histories.
import type { Bytes, Files, Kind } from '@midori/wasm';
import { batch, computed, signal } from '@preact/signals-core';
import { KINDS, kinds, presetSource } from './catalogue';

/** All that makes a plant. */
export interface Work {
  text: string;
  /** Hosts, images and species that the text may name. */
  files: Files;
}

export interface History<Step = Work> {
  past: Step[];
  present: Step;
  future: Step[];
  /** The last that grew, to show while the present one cannot. */
  good: Step;
}

/** A document, as the list knows it. */
export interface Entry {
  /** Of an untouched preset, its name. */
  id: string;
  /** New with each change. */
  stamp: string;
  kind: Kind;
  /** Of its file, with the extension. */
  name: string;
  /** By Date.now(). */
  changed: number;
  /** The stored document that this one goes on from. */
  replaces?: Pick<Entry, 'id' | 'stamp'>;
}

export interface Doc extends Entry, History {
  /** New each time that a document is opened, and kept through its edits. */
  origin: number;
  /** This page made its id. No page writes under any other id, so tabs cannot erase each other's work. */
  isOwn: boolean;
  /** Where Save writes, and what was there when it was last read or written. */
  file?: { handle: FileSystemFileHandle; bytes: Bytes };
}

export const STEPS_KEPT = 200;

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join('');

export const newDoc = (of: Kind, name: string, present: Work): Doc => ({
  id: newId(), stamp: newId(), kind: of, name, changed: Date.now(), origin: Math.random(), isOwn: true, past: [], present, future: [], good: present,
});

export const presetDoc = (of: Kind, name: string): Doc =>
  ({ ...newDoc(of, name + KINDS[of].extension, { text: presetSource(name) ?? '', files: {} }), id: name, isOwn: false });

export const isPreset = ({ id }: Pick<Entry, 'id'>): boolean => presetSource(id) !== undefined;

export const kind = signal<Kind>('species');
export const docs = signal(Object.fromEntries(kinds.map((of) => [of, presetDoc(of, KINDS[of].first)])) as Record<Kind, Doc>);
export const doc = computed(() => docs.value[kind.value]);
export const work = computed(() => doc.value.present);

let gesture: unknown;

/** For what is no change to the work itself. */
export function amend(of: Kind, changes: Partial<Doc>): void {
  docs.value = { ...docs.peek(), [of]: { ...docs.peek()[of], ...changes } };
}

/** The document after a change, which makes it this page's own. */
export const revised = (before: Doc, changes: Partial<Doc>): Doc => ({
  ...before,
  ...(!before.isOwn && { id: newId(), isOwn: true, replaces: { id: before.id, stamp: before.stamp } }),
  stamp: newId(),
  changed: Date.now(),
  ...changes,
});

export const revise = (changes: Partial<Doc>, of = kind.peek()): void => amend(of, revised(docs.peek()[of], changes));

/** Changes made `during` the same thing, until `endGesture`, are undone as one. */
export function change(changes: Partial<Work>, during?: unknown): void {
  const { past, present } = doc.peek();
  if (Object.entries(changes).every(([key, value]) => present[key as keyof Work] === value)) return;
  const goesOn = during !== undefined && during === gesture;
  gesture = during;
  revise({ past: goesOn ? past : [...past, present].slice(-STEPS_KEPT), present: { ...present, ...changes }, future: [] });
}

export function endGesture(): void {
  gesture = undefined;
}

/** Takes back the changes made `during` something, and leaves no step for them. */
export function cancelGesture(during: unknown): void {
  const { past } = doc.peek();
  const before = past.at(-1);
  if (during === gesture && before) revise({ past: past.slice(0, -1), present: before });
  endGesture();
}

/** The one that it takes the place of stays in the list. */
export function show(next: Doc): void {
  endGesture();
  batch(() => {
    kind.value = next.kind;
    docs.value = { ...docs.peek(), [next.kind]: next };
  });
}

export function undo(): void {
  const { past, present, future } = doc.peek();
  const earlier = past.at(-1);
  endGesture();
  if (earlier) revise({ past: past.slice(0, -1), present: earlier, future: [present, ...future] });
}

export function redo(): void {
  const { past, present, future: [later, ...future] } = doc.peek();
  endGesture();
  if (later) revise({ past: [...past, present], present: later, future });
}
