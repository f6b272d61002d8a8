// The form for a recipe, made from its field table and its own control_groups.
import type { Kind, Schema, Value, Values } from '@midori/wasm';
import { effect, untracked } from '@preact/signals-core';
import { GUI } from 'lil-gui';
import { X } from 'lucide';
import { catalogue, fileTypesOf, isOneOf, isScan } from '../catalogue';
import { type Rewrite, without } from '../direct/recipe';
import { type Selection, selection } from '../direct/state';
import { baseOf, editText, pathInEffect, removeValue, setValue } from '../edits';
import type { Reading } from '../engine/jobs';
import { faults, reading, shown } from '../engine/session';
import { useFile, useScan } from '../opening';
import * as toml from '../text/toml';
import { type Path, isTable, spellKey, valueAt } from '../text/values';
import { doc, work } from '../work';
import { DIRECT_FIELDS, type DirectField, EDIT_LISTS, MORE_DIRECT_FIELDS, directedKeys } from './direct-form';
import { button, h, iconButton, live, row, titled, when } from './dom';
import { type Field, addField } from './fields';
import { LAYERS, STARTERS, withKind } from './layers';
import { tell } from './notices';
import { ownAgeOf } from './ranges';
import { rangeOf } from './ranges';

/** They have other places in the page. */
const ELSEWHERE = ['control_groups', 'strokes', 'strokes_only', 'seed', 'patch.seed', 'state', 'profile', 'host', 'asset.kind'];
const DRAWN_TRUNK = ['trunk', 'points'];
/** They only name or label, so they go last. */
const LABELS = ['species', 'generator', 'asset', 'name', 'scientific'];
const FIRST_OPEN: Record<Kind, string[]> = { species: ['trunk', 'crown', 'simulation', 'rosette', 'weber_penn'], ivy: [''], lsystem: [''], nature: ['groundcover'] };
const NEW_LAYER = 'of the kind…';
const SHORT_TABLE = 8;
const FIRST_LEVEL_TRIANGLES = 8000;

/** The folders that the user has opened or closed. */
const isOpen = new Map<string, boolean>();

const tablesIn = (list: Value | undefined): Values[] => (Array.isArray(list) ? list.filter(isTable) : []);
const schemaAt = (schema: Schema | undefined, path: Path): Schema | undefined =>
  path.reduce((at, key) => (typeof key === 'number' ? at?.items : at?.properties?.[key]), schema);
const firstText = (...values: (Value | undefined)[]): string | undefined => values.find((value): value is string => typeof value === 'string' && value !== '');

/** One number of a list, such as a colour's red, is written with the rest. */
function asWhole(path: Path, value: Value): [Path, Value] {
  const list = valueAt(reading.value?.values, path.slice(0, -1));
  if (typeof path.at(-1) !== 'number') return [path, value];
  return [path.slice(0, -1), Array.isArray(list) ? list.map((item, i) => (i === path.at(-1) ? value : item)) : [value]];
}

/** A new entry of a list needs its required keys. `index` is its place there. */
function leastEntry({ required = [], properties = {} }: Schema, index = 0): Values {
  const usual: Values = { species: 'oak', index, target_triangles: Math.ceil(FIRST_LEVEL_TRIANGLES / 3 ** index), max: [1, 1, 1] };
  const least = (field: Schema = {}): Value => field.enum?.[0] ??
    (field.type === 'array' ? Array.from({ length: field.minItems ?? 1 }, () => least(field.items)) : Math.max(field.minimum ?? 0, 0));
  return Object.fromEntries(required.map((key) => [key, properties[key]?.type === 'array' && key === 'species' ? least(properties[key]) : usual[key] ?? least(properties[key])]));
}

function fileFor(path: Path, schema: Schema): Field['file'] {
  const extensions = fileTypesOf(path.join('.'), schema);
  return extensions && {
    extensions,
    take(files) {
      const file = files.find(({ name }) => isOneOf(extensions, name));
      if (file && isScan(path)) void useScan(path, files.filter(({ name }) => isOneOf(extensions, name)));
      else if (file) void useFile(path, file, files.filter((other) => other !== file));
      else if (files.length) tell(`${titled(String(path.at(-1)))} takes ${extensions.join(' ')}`);
    },
  };
}

const titleOf = (entry: Value | undefined, i: number): string => (isTable(entry) && firstText(entry.name, entry.species, entry.kind)) || String(i + 1);

function hasDrawnTrunk(values: Values): boolean {
  const points = valueAt(values, DRAWN_TRUNK);
  return Array.isArray(points) && points.length > 0;
}

const ownAge = (): number | undefined => ownAgeOf(reading.peek()?.values);

class Form {
  readonly gui: GUI;
  readonly #written: Path[];
  readonly #elsewhere: string[];
  readonly #refreshers: ((values: Values, idle: string[], notes: string[]) => void)[] = [];

  constructor(container: HTMLElement, private readonly first: Reading) {
    const schema = catalogue.schemas[first.kind];
    this.gui = new GUI({ container });
    this.#written = [work.value.text, baseOf(work.value.text)].flatMap(toml.pathsIn);
    this.#elsewhere = [...ELSEWHERE, ...directedKeys(first.kind)];
    for (const group of tablesIn(first.values.control_groups)) this.#addGroup(group, schema);
    this.#addDirect(schema);
    const hasOwnFields = first.kind === 'ivy' || first.kind === 'lsystem';
    this.#addTable(hasOwnFields ? this.#folder(this.gui, 'Shape', []) : this.gui, schema, [], this.gui);
  }

  refresh(values: Values, idle: string[], notes: string[]): void {
    for (const refresh of this.#refreshers) refresh(values, idle, notes);
  }

  #folder(parent: GUI, title: string, path: Path, opensFirst = FIRST_OPEN[this.first.kind].includes(path.join('.')) && valueAt(this.first.values, path) !== undefined): GUI {
    const id = `${this.first.kind} ${path.join('.')}`;
    const folder = parent.addFolder(title).open(isOpen.get(id) ?? opensFirst);
    folder.domElement.dataset.key = path.join('.');
    folder.$title.addEventListener('click', () => isOpen.set(id, !folder._closed));
    this.#refreshers.push((_, idle) => folder.show(!idle.includes(path.join('.'))));
    return folder;
  }

  #addValue(gui: GUI, path: Path, schema: Schema, own: Partial<Field> = {}, isWanted?: DirectField['isWanted']): void {
    const [key, value] = [path.join('.'), valueAt(this.first.values, path)];
    const { element, refresh } = addField(gui, {
      label: titled(String(path.at(-1))),
      key,
      schema,
      range: (now) => rangeOf(this.first.kind, key, schema, now, valueAt(reading.peek()?.values, path.slice(0, -1)) as Values | undefined),
      file: fileFor(path, schema),
      write: key.startsWith(LAYERS) && path.at(-1) === 'kind'
        ? (next) => editText((text) => withKind(text, pathInEffect(text, path.slice(0, -1)), String(next)))
        : (next, during) => setValue(...asWhole(path, next), during),
      reset: () => removeValue(asWhole(path, 0)[0]),
      ...own,
    }, value);
    this.#refreshers.push((values, idle) => {
      element.hidden = isWanted ? !isWanted(values) : idle.includes(key) || (key === 'based_on' && !values.based_on);
      refresh(valueAt(values, path));
    });
  }

  #addGroup({ label, key, controls }: Values, root: Schema): void {
    const folder = this.#folder(this.gui, firstText(label, key) ?? 'Controls', ['control_groups', firstText(key, label) ?? ''], true);
    for (const { parameter, label: name, min, max, step } of tablesIn(controls)) {
      const path = (firstText(parameter) ?? '').split(/[.[\]]+/).filter(Boolean).map((part) => (/^\d+$/.test(part) ? Number(part) : part));
      const schema = path.length ? schemaAt(root, path) : undefined;
      if (!schema || schema.properties) continue;
      this.#addValue(folder, path, schema, {
        label: firstText(name, parameter),
        ...(typeof min === 'number' && typeof max === 'number' && min < max && { range: (now = min) => [Math.min(min, now), Math.max(max, now)] }),
        ...(typeof step === 'number' && step > 0 && { step }),
      });
    }
  }

  #addDirect(root: Schema): void {
    const fields = DIRECT_FIELDS[this.first.kind];
    if (!fields) return;
    const add = (folder: GUI, { key, label, isWanted = () => true }: DirectField): void => {
      const schema = schemaAt(root, key.split('.'));
      if (schema) this.#addValue(folder, key.split('.'), schema, { ...label && { label }, ...key === 'age' && { logarithmic: true, unset: ownAge } }, isWanted);
    };
    const folder = this.#folder(this.gui, 'Direct', ['+direct'], true);
    for (const field of fields) add(folder, field);
    const more = this.#folder(folder, 'More', ['+direct', '+']);
    for (const field of MORE_DIRECT_FIELDS) add(more, field);
    this.#addEdits(root);
  }

  /** What was done in the view. Each can be selected, opened for its numbers, and removed. */
  #addEdits(root: Schema): void {
    let list: GUI | undefined;
    const addEntry = (path: Path, titleFor: (values: Values) => string, remove: Rewrite, select: () => Selection): GUI => {
      const item = this.#folder(list ??= this.#folder(this.gui, 'Edits', ['+edits'], true), '', path, false);
      const remover = iconButton('', () => this.#restructure(remove), X);
      item.domElement.classList.add('edit');
      item.$title.after(remover);
      item.$title.addEventListener('click', () => (selection.value = select()));
      this.#refreshers.push((values, _, notes) => {
        const note = notes.find((one) => one.startsWith(`${path[0]}[${path[1]}]`));
        item.domElement.classList.toggle('lost', note !== undefined);
        Object.assign(item.$title, { textContent: titleFor(values), title: note ?? '' });
        remover.title = remover.ariaLabel = `Remove “${titleFor(values)}”`;
      });
      return item;
    };
    if (hasDrawnTrunk(this.first.values)) {
      const item = addEntry(['+trunk'], () => 'Drawn trunk', (text) => without(text, DRAWN_TRUNK), () => ({ stem: '0', at: 1 / 2 }));
      this.#addValue(item, DRAWN_TRUNK, schemaAt(root, DRAWN_TRUNK) ?? {});
    }
    for (const { key, titleOf: titleOfEntry, selectionOf, remove } of EDIT_LISTS) {
      tablesIn(this.first.values[key]).forEach((_, i) => {
        const entryIn = (values?: Values): Values => tablesIn(values?.[key])[i] ?? {};
        const item = addEntry([key, i], (values) => titleOfEntry(entryIn(values), i), remove(i), () => selectionOf(entryIn(reading.peek()?.values), i));
        for (const [name, schema] of Object.entries(schemaAt(root, [key, i])?.properties ?? {})) if (!schema.properties) this.#addValue(item, [key, i, name], schema);
      });
    }
  }

  /** Entries are known by their places, which hold only for the text that the form was read from. */
  #restructure(edit: (text: string) => string): void {
    if (reading.peek()?.text === work.peek().text) editText(edit);
    else if (faults.peek().length) tell('Mend the fault first.');
  }

  #addAction(gui: GUI, label: string, edit: (text: string) => string): void {
    if (this.first.kind !== 'lsystem') gui.add({ act: () => this.#restructure(edit) }, 'act').name(label);
  }

  /** Of a long table, the fields that its text sets. They are the ones that matter to it. */
  #leading(path: Path, keys: string[]): string[] {
    if (!path.length) return keys.filter((key) => !LABELS.includes(key));
    const own = keys.length > SHORT_TABLE && this.#written.filter((set) => set.length === path.length + 1 && path.every((key, i) => key === set[i]));
    return own && own.length ? keys.filter((key) => own.some((set) => set.at(-1) === key)) : keys;
  }

  /** Its values go in `gui`, and its tables in `outer`. */
  #addTable(gui: GUI, { properties = {} }: Schema, path: Path, outer = gui): void {
    const fields = Object.entries(properties).filter(([key, schema]) =>
      !this.#elsewhere.includes([...path, key].join('.')) && (schema.properties ?? schema.enum ?? (schema.type && schema.type !== 'object')));
    const values = fields.filter(([, schema]) => !schema.properties && !schema.items?.properties);
    const leading = [...this.#leading(path, values.map(([key]) => key)), ...values.filter(([key, schema]) => fileTypesOf([...path, key].join('.'), schema)).map(([key]) => key)];
    let more: GUI | undefined;
    for (const [key, schema] of values) if (leading.includes(key)) this.#addValue(gui, [...path, key], schema);
    for (const [key, schema] of values) if (!leading.includes(key)) this.#addValue(more ??= this.#folder(gui, 'More', [...path, '+']), [...path, key], schema);
    const isLabel = ([key]: [string, Schema]): number => Number(!path.length && LABELS.includes(key));
    for (const [key, schema] of fields.sort((a, b) => isLabel(a) - isLabel(b))) {
      if (schema.items?.properties) this.#addList(outer, schema.items, [...path, key]);
      else if (schema.properties) this.#addSection(this.#folder(outer, titled(key), [...path, key]), schema, [...path, key]);
    }
  }

  #addSection(folder: GUI, schema: Schema, path: Path): void {
    if (valueAt(this.first.values, path) !== undefined) this.#addTable(folder, schema, path);
    else this.#addAction(folder, `Add [${spellKey(path)}]`, (text) => toml.addTable(text, path, leastEntry(schema)));
  }

  #addList(gui: GUI, schema: Schema, path: Path): void {
    const folder = this.#folder(gui, titled(String(path.at(-1))), path, path[0] === 'groundcover');
    tablesIn(valueAt(this.first.values, path)).forEach((entry, i) => {
      const item = this.#folder(folder, titleOf(entry, i), [...path, i]);
      this.#refreshers.push((values) => (item.$title.textContent = titleOf(valueAt(values, [...path, i]), i)));
      this.#addTable(item, schema, [...path, i]);
      this.#addAction(item, 'Remove', (text) => toml.remove(text, pathInEffect(text, [...path, i])));
    });
    const push = (text: string, make: (index: number) => Values): string => {
      const list = pathInEffect(text, path);
      isOpen.set(`${this.first.kind} ${[...path, toml.lengthOf(text, list)].join('.')}`, true);
      return toml.push(text, list, make(toml.lengthOf(text, list)));
    };
    if (path.join('.') !== LAYERS) return this.#addAction(folder, 'Add another', (text) => push(text, (index) => leastEntry(schema, index)));
    const adder = folder.add({ kind: NEW_LAYER }, 'kind', Object.keys(STARTERS)).name('Add a layer').onChange((kind: string) => {
      this.#restructure((text) => push(text, () => ({ kind, ...STARTERS[kind] })));
      Object.assign(adder.object, { kind: NEW_LAYER });
    });
  }
}

/** Differs when the form needs other controls, and not only other values. */
const outlineOf = ({ kind, values }: Reading): string => JSON.stringify([kind, values.host, hasDrawnTrunk(values), values.control_groups, JSON.stringify(values, (_, value: Value) =>
  (Array.isArray(value) ? (value.some(isTable) ? value : undefined) : isTable(value) ? { ...value, strokes: undefined } : undefined))]);

export function createControls(showText: () => void): HTMLElement {
  const container = row('controls');
  let form: Form | undefined;
  let outline = '';
  effect(() => {
    const [read, { idle = [], notes = [] } = {}] = [reading.value, shown.value];
    untracked(() => {
      const next = read ? `${read.origin} ${outlineOf(read)}` : '';
      if (next !== outline) {
        form?.gui.destroy();
        form = read && new Form(container, read);
      }
      outline = next;
      if (read) form?.refresh(read.values, idle, notes);
    });
  });
  return row('',
    live(container, () => ({ inert: reading.value?.origin !== doc.value.origin })),
    when(() => !reading.value && faults.value.length > 0,
      h('p', { className: 'hint unread' }, 'The controls come once the text can be read.', button('Show the text', showText))));
}
