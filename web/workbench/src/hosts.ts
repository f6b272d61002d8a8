// Another host for an ivy, or another ivy for a host.
import { type Files, describeProblem } from '@midori/wasm';
import { stemOf } from './attachments';
import { presetSource } from './catalogue';
import { ifValid } from './edits';
import type { ModelInfo } from './engine/jobs';
import { isMeshopt, readable, readableModel } from './engine/readable';
import { quick } from './engine/workers';
import { remove } from './storage/documents';
import { cleared, strokesOf, withoutCoverage } from './strokes';
import * as toml from './text/toml';
import { isTable } from './text/values';
import { tell } from './ui/notices';
import { change, docs, isPreset, kind, newDoc, presetDoc, show } from './work';

/** The keys that hold places on one host. */
const ON_THE_HOST = ['strokes', 'keep_out', 'ground'];
/** Those that say how to read its file. */
const OF_THE_FILE = ['host_units', 'host_up'];
/** Those that say where an ivy grows, and not what it is. */
const SITE = ['host', 'seed', 'scale', 'cell', 'strokes_only', 'budgets', ...OF_THE_FILE, ...ON_THE_HOST];

/** What was painted on the old host stays with it, in a document of its own. */
export function setHost(name: string, added: Files = {}): void {
  const { name: title, present: { text, files } } = docs.value.ivy;
  const hosted = ifValid(() => {
    const isSame = (toml.get(text, ['host']) ?? 'sphere').replace(/^\.\//, '') === name;
    if (isSame) return { leavesWork: false, text };
    const kept = [...ON_THE_HOST, ...OF_THE_FILE].reduce((left, key) => toml.remove(left, [key]), strokesOf(text) ? cleared(text) : text);
    return { leavesWork: ON_THE_HOST.some((key) => toml.has(text, [key])), text: toml.set(kept, ['host'], name) };
  });
  if (!hosted) return;
  const next = { text: hosted.text, files: Object.keys(added).length ? { ...files, ...added } : files };
  kind.value = 'ivy';
  if (!hosted.leavesWork) return change(next);
  show(newDoc('ivy', `${stemOf(name.replace(/.*\//, ''))}_ivy.toml`, next));
  tell(`This is a new document. Your work on the other host is still in ${title}, in the list.`);
}

interface Model extends ModelInfo {
  /** What the recipe should name, and what to attach. */
  path: string;
  files: Files;
  /** For the user, or empty. */
  remark: string;
}

/** `files` are the model and what came with it, and `attached` the document's own. Throws if it cannot be read. */
export async function readModel(path: string, files: Files, attached: Files): Promise<Model> {
  const all = { ...attached, ...files };
  const model = all[path] ?? new Uint8Array();
  const plain = await readableModel(path, model, all);
  const answer = await quick.engine.checkHost(path, await readable(all));
  if ('faults' in answer) throw new Error(answer.faults.map(describeProblem).join('; '));
  if (!isMeshopt(path, model)) return { ...answer.made, path, files, remark: '' };
  const copy = `${stemOf(path)}_plain.glb`;
  const remark = `The command line cannot read meshopt compression, so the recipe names a copy, ${copy}. Save it from Maps.`;
  return { ...answer.made, path: copy, files: { [copy]: plain }, remark };
}

/** Nothing changes unless it can be read. */
export async function openHost(path: string, files: Files): Promise<void> {
  const model = await readModel(path, files, docs.value.ivy.present.files);
  setHost(model.path, model.files);
  if (model.remark) tell(model.remark);
}

/** A preset's text, growing where `text` does. */
function onSiteOf(text: string, preset: string): string {
  const source = presetSource(preset) ?? '';
  return SITE.reduce((edited, key) => {
    const value = toml.valueOf(text, [key]);
    if (value === undefined) return edited;
    if (Array.isArray(value)) return value.filter(isTable).reduce((longer, table) => toml.push(longer, [key], table), edited);
    return toml.set(edited, [key], key === 'seed' && typeof value === 'number' ? BigInt(toml.get(text, [key]) ?? 0) : value);
  }, strokesOf(text) ? withoutCoverage(source) : source);
}

/** The ivy that was in view stays in the list, unless it too was only being tried. */
export async function tryIvy(preset: string): Promise<void> {
  const before = docs.value.ivy;
  const { text, files } = before.present;
  const tried = ifValid(() => onSiteOf(text, preset));
  if (tried === undefined) return;
  show(tried === presetSource(preset) ? presetDoc('ivy', preset) : newDoc('ivy', `${preset}.toml`, { text: tried, files }));
  if (isPreset(before)) return;
  const isUntouched = !before.past.length && !before.future.length && !before.file;
  if (isUntouched && presetSource(stemOf(before.name)) && text === onSiteOf(text, stemOf(before.name))) await remove(before);
  else tell(`${before.name} is kept in the list.`);
}
