// Changes one value in a TOML text, and leaves every other character as the user wrote it.
import type { Value, Values } from '@midori/wasm';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { type Path, appendLines, lineStart, spell, spellKey, splice, spliceAround, valueAt } from './values';

/** What can hold keys. */
type Holder = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
interface Place {
  path: Path;
  node: Holder | AST.TOMLContentNode;
}

const keysOf = (entry: AST.TOMLKeyValue): string[] => entry.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
const entriesOf = (holder: Holder): AST.TOMLKeyValue[] => [...holder.body].filter((node) => node.type === 'TOMLKeyValue');
const startsWith = (path: Path, start: Path): boolean => start.length <= path.length && start.every((key, i) => key === path[i]);

function placesUnder(node: Place['node'], path: Path): Place[] {
  const inner = node.type === 'TOMLValue' ? []
    : node.type === 'TOMLArray' ? node.elements.map((item, i) => placesUnder(item, [...path, i]))
    : node.body.map((item) => (item.type === 'TOMLTable' ? placesUnder(item, item.resolvedKey) : placesUnder(item.value, [...path, ...keysOf(item)])));
  return [{ path, node }, ...inner.flat()];
}

let latest: { text: string; program: AST.TOMLProgram; places: Place[] } | undefined;

/** Throws if it is not TOML. One edit asks many things of the same text. */
function parsed(text: string): NonNullable<typeof latest> {
  if (latest?.text === text) return latest;
  const program = parseTOML(text);
  return latest = { text, program, places: placesUnder(program.body[0], []) };
}

const placesIn = (text: string): Place[] => parsed(text).places;

const nodeAt = (text: string, path: Path): Place['node'] | undefined =>
  placesIn(text).find((place) => place.path.length === path.length && startsWith(place.path, path))?.node;

/** Replaces a stretch of the text, but for its comments. */
const replace = (text: string, range: [number, number], insert = ''): string => spliceAround(text, range, insert,
  parsed(text).program.comments.filter(({ range: [at] }) => at >= range[0] && at < range[1]).map((comment) => text.slice(...comment.range)));

const lineEnd = (text: string, at: number): number => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length);

function addEntry(text: string, holder: Holder, entry: string): string {
  const last = entriesOf(holder).at(-1);
  if (holder.type === 'TOMLInlineTable') {
    return last ? splice(text, [last.range[1], last.range[1]], `, ${entry}`) : splice(text, holder.range, `{ ${entry} }`);
  }
  const after = last ?? (holder.type === 'TOMLTable' ? holder.key : undefined);
  if (!after) {
    // Below the file's opening comment, which may be a #:schema line.
    const end = /^(#.*\n)*/.exec(text)?.[0].length ?? 0;
    return splice(text, [end, end], `${entry}\n`);
  }
  const end = lineEnd(text, after.range[1]);
  return splice(text, [end, end], `\n${entry}`);
}

/** None if it is not TOML. */
export function pathsIn(text: string): Path[] {
  try {
    return placesIn(text).map((place) => place.path);
  } catch {
    return [];
  }
}

export const has = (text: string, path: Path): boolean => placesIn(text).some((place) => startsWith(place.path, path));

/** A word, a number or a boolean, as text. Undefined also if the text is not TOML. */
export function get(text: string, path: Path): string | undefined {
  try {
    const node = nodeAt(text, path);
    return node?.type === 'TOMLValue' ? String(node.kind === 'integer' ? node.bigint : node.value) : undefined;
  } catch {
    return undefined;
  }
}

export const valueOf = (text: string, path: Path): Value | undefined => valueAt(getStaticTOMLValue(parsed(text).program) as Value, path);

/** Of a list. */
export const lengthOf = (text: string, path: Path): number =>
  pathsIn(text).filter((inner) => inner.length === path.length + 1 && startsWith(inner, path)).length;

/** A list that keeps its length is changed item by item, so that it keeps its layout and its comments their places. */
function edits(node: AST.TOMLContentNode, value: Value | bigint): [[number, number], string][] {
  if (node.type !== 'TOMLArray' || !Array.isArray(value) || value.length !== node.elements.length) return [[node.range, spell(value)]];
  return node.elements.flatMap((item, i) => edits(item, value[i] as Value));
}

export function set(text: string, path: Path, value: Value | bigint): string {
  const { node, path: found } = placesIn(text).filter((place) => startsWith(path, place.path))
    .reduce((deepest, place) => (place.path.length > deepest.path.length ? place : deepest));
  if (node.type === 'TOMLValue' || node.type === 'TOMLArray') {
    return edits(node, value).reduceRight((edited, [range, insert]) => replace(edited, range, insert), text);
  }
  const rest = path.slice(found.length);
  const staysHere = rest.length === 1 || node.type === 'TOMLInlineTable' || path.some((key) => typeof key === 'number') ||
    entriesOf(node).some((entry) => keysOf(entry)[0] === rest[0]);
  return staysHere
    ? addEntry(text, node, `${spellKey(rest)} = ${spell(value)}`)
    : appendLines(text, `\n[${spellKey(path.slice(0, -1))}]\n${spellKey(path.slice(-1))} = ${spell(value)}`);
}

const linesOf = (table: Values): string => Object.entries(table).map(([key, value]) => `\n${spellKey([key])} = ${spell(value)}`).join('');

/** Then no [header] can add to it. */
const isWithinBraces = (text: string, path: Path): boolean =>
  placesIn(text).some((place) => place.node.type === 'TOMLInlineTable' && startsWith(path, place.path));

export const addTable = (text: string, path: Path, table: Values): string =>
  (path.some((key) => typeof key === 'number') || isWithinBraces(text, path) ? set(text, path, table) : appendLines(text, `\n[${spellKey(path)}]${linesOf(table)}`));

/** Adds a table to the end of a list of them. */
export function push(text: string, path: Path, table: Values): string {
  const list = nodeAt(text, path);
  if (list?.type === 'TOMLArray') {
    const last = list.elements.at(-1);
    const end = last?.range[1] ?? list.range[0] + 1;
    // Where each has a line of its own, so has the new one.
    const indent = last && text.slice(lineStart(text, last.range[0]), last.range[0]);
    const endsLine = /^ *, *(#.*)?$/.test(text.slice(end, lineEnd(text, end)));
    if (endsLine && indent?.trim() === '') return splice(text, [lineEnd(text, end), lineEnd(text, end)], `\n${indent}${spell(table)},`);
    return splice(text, [end, end], `${last ? ', ' : ''}${spell(table)}`);
  }
  return isWithinBraces(text, path) ? set(text, path, [table]) : appendLines(text, `\n[[${spellKey(path)}]]${linesOf(table)}`);
}

/** What goes with a node: its lines, or between brackets one of its commas. */
function extentOf(text: string, node: Place['node']): [number, number] {
  const whole = node.parent.type === 'TOMLKeyValue' ? node.parent : node;
  const [from, to] = whole.range;
  if (whole.parent.type === 'TOMLInlineTable' || whole.parent.type === 'TOMLArray') {
    const after = /^(\s|#.*\n)*, */.exec(text.slice(to));
    const isAlone = after && !text.slice(lineStart(text, from), from).trim() && text[to + after[0].length] === '\n';
    if (isAlone) return [lineStart(text, from), to + after[0].length + 1];
    return after ? [from, to + after[0].length] : [from - (/, *$/.exec(text.slice(0, from))?.[0].length ?? 0), to];
  }
  const start = lineStart(text, from);
  const isAfterGap = whole.type === 'TOMLTable' && text.endsWith('\n\n', start);
  return [start - Number(isAfterGap), lineEnd(text, to) + 1];
}

/** Removes a value, or a table with all that is under it. Comments stay. */
export function remove(text: string, path: Path): string {
  const { places, program: { comments } } = parsed(text);
  const within = new Set<AST.TOMLNode>(places.filter((place) => startsWith(place.path, path)).map((place) => place.node));
  const isOutermost = (node: AST.TOMLNode): boolean => !node.parent || (!within.has(node.parent) && isOutermost(node.parent));
  return places.filter(({ node }) => within.has(node) && isOutermost(node)).reduceRight((left, { node }) => {
    const [from, to] = extentOf(left, node);
    const kept = comments.filter(({ range: [at] }) => at >= from && at < to).map((comment) => text.slice(...comment.range));
    return spliceAround(left, [from, to], '', kept);
  }, text);
}
