// Documents in the browser's IndexedDB. docs/architecture.md describes the format.
import type { Bytes, Files } from '@midori/wasm';
import { createStore, getMany, promisifyRequest } from 'idb-keyval';
import { tell } from '../ui/notices';
import type { Doc, Entry, History } from '../work';
import { documentsIn } from './version1';

const VERSION = 2;
/** Version 1 kept everything under this key, which now holds only the version. */
const HEAD = 'midori-workbench';
const [ENTRIES, HISTORIES] = ['midori-entry/', 'midori-history/'];

/** Blobs are stored off the page's thread, so a large host does not stall each edit. */
type Blobs = Record<string, Blob>;
export interface StoredWork {
  text: string;
  files: Blobs;
}

const database = createStore('keyval-store', 'keyval');

const mapValues = <From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));

const mapSteps = <From, To>({ past, present, future, good }: History<From>, convert: (step: From) => To): History<To> =>
  ({ past: past.map(convert), present: convert(present), future: future.map(convert), good: convert(good) });

/** The steps of a history share their files, and so do their converted forms. */
function shared<From extends object, To>(convert: (from: From) => To): (from: From) => To {
  const made = new WeakMap<From, To>();
  return (from) => made.get(from) ?? made.set(from, convert(from)).get(from) as To;
}

const blobOf = shared((bytes: Bytes) => new Blob([bytes]));
const blobsOf = shared((files: Files) => mapValues(files, blobOf));

function lost(): ArrayBuffer {
  tell('The browser has lost an attached file. Drop it on the window again.');
  return new ArrayBuffer(0);
}

async function revive(stored: History<StoredWork>): Promise<History> {
  const blobs = new Set<Blob>();
  mapSteps(stored, ({ files }) => Object.values(files).forEach((blob) => blobs.add(blob)));
  const contents = new Map(await Promise.all([...blobs].map(async (blob) => [blob, new Uint8Array(await blob.arrayBuffer().catch(lost))] as const)));
  const filesOf = shared((files: Blobs) => mapValues(files, (blob) => contents.get(blob) as Bytes));
  return mapSteps(stored, ({ text, files }) => ({ text, files: filesOf(files) }));
}

export const entryOf = ({ id, stamp, kind, name, changed, replaces }: Entry): Entry => ({ id, stamp, kind, name, changed, replaces });

function put(table: IDBObjectStore, entry: Entry, history: History<StoredWork>): void {
  table.put(entryOf(entry), ENTRIES + entry.id);
  table.put(history, HISTORIES + entry.id);
}

function drop(table: IDBObjectStore, id: string): void {
  for (const prefix of [ENTRIES, HISTORIES]) table.delete(prefix + id);
}

/** Brings what is stored up to this version, all or nothing. False if it is from a later one. */
export const prepare = (): Promise<boolean> => database('readwrite', async (table) => {
  const head = await promisifyRequest<{ version: number } | undefined>(table.get(HEAD));
  if (head && head.version >= VERSION) return head.version === VERSION;
  for (const [entry, history] of head ? documentsIn(head) : []) put(table, entry, history);
  table.put({ version: VERSION }, HEAD);
  await promisifyRequest(table.transaction);
  return true;
});

/** Left to commit by itself, a write waits for the page, and is dropped if the page is leaving. */
export const write = (changed: Doc[]): Promise<unknown> => database('readwrite', (table) => {
  for (const one of changed) put(table, one, mapSteps(one, ({ text, files }) => ({ text, files: blobsOf(files) })));
  table.transaction.commit();
  return promisifyRequest(table.transaction);
});

export const erase = (id: string): Promise<unknown> => database('readwrite', (table) => {
  drop(table, id);
  return promisifyRequest(table.transaction);
});

/** It also drops each document that another goes on from, unless that has itself changed since. */
export const list = (): Promise<Entry[]> => database('readwrite', async (table) => {
  const all = await promisifyRequest<Entry[]>(table.getAll(IDBKeyRange.bound(ENTRIES, `${ENTRIES}\uffff`)));
  const outdated = all.filter(({ id, stamp }) => all.some(({ replaces }) => replaces?.id === id && replaces.stamp === stamp));
  for (const { id } of outdated) drop(table, id);
  return all.filter((entry) => !outdated.includes(entry));
});

export async function read(id: string): Promise<Doc | undefined> {
  const [entry, history] = await getMany([ENTRIES + id, HISTORIES + id], database) as [Entry?, History<StoredWork>?];
  return entry && history && { ...entry, ...await revive(history), origin: Math.random(), isOwn: false };
}
