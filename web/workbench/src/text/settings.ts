// The same for a grammar, whose settings are lines among its rules.
import type { Value, Values } from '@midori/wasm';
import * as toml from './toml';
import { type Path, appendLines, spell, spellKey, splice, spliceAround } from './values';

type Span = [number, number];

/** As under the book's figures, where several share a line: "n=5, δ=22.5°". */
const BOOK_NAMES: Record<string, string> = { steps: 'n|iterations', angle: 'δ|delta', tropism: 'T', elasticity: 'e' };
const STRING = /"(?:[^"\\\n]|\\.)*"|(?<=[=:]\s*)'[^'\n]*'/;
const COMMENT = /#.*|\/\*[^]*?\*\/|(?<=^|\s)\/\/.*/;
const NUMBER = /[-+]?\.?\d[\w.+-]*/g;
const RULE = /^.*(?:->|→).*/;
/** Stands for a table in braces while it is edited as TOML. */
const HOLDER = 'table';

/** A grammar's own numbers may have these names too: "seed = 0.5", "state = 2". */
const VALUE_STARTS: Record<string, string> = { seed: String.raw`"|\d+[ \t]*(?:[,;]|$)`, state: '"' };

export const isStandard = (text: string): boolean => /^\s*((axiom|premise)\b|(ω|start)\s*[:=])|^[^#=\n]*(->|→)/im.test(text);

/** The text at the same length, with nothing left in its strings, comments and rules that could mislead. */
const bare = (text: string): string => text
  .replace(new RegExp(`(${STRING.source})|${COMMENT.source}`, 'g'), (all, string?: string) => all.replace(/./g, string ? '"' : ' '))
  .replace(new RegExp(RULE, 'gm'), (rule) => ' '.repeat(rule.length));

function endOfValue(text: string, start: number): number {
  let [end, depth] = [start, 0];
  for (; end < text.length && (depth || !/[\s,;°]/.test(text.charAt(end))); end++) {
    depth += Number('[({'.includes(text.charAt(end))) - Number('])}'.includes(text.charAt(end)));
  }
  return end;
}

/** The setting that holds a path: itself, or a table or a list in brackets, with the `rest` of the path inside it. */
function find(text: string, path: Path): { whole: Span; value: Span; rest: Path } | undefined {
  const plain = bare(text);
  for (let length = path.length; length; length--) {
    const key = spellKey(path.slice(0, length));
    const synonyms = isStandard(text) && BOOK_NAMES[key];
    const names = key.replace(/[^\w]/g, '\\$&') + (synonyms ? `|${synonyms}` : '');
    const before = synonyms ? String.raw`(?<=^(?:.*,)?)` : '^';
    const match = new RegExp(String.raw`${before}[ \t]*(?:${names})[ \t]*[=:][ \t]*(?=${length < path.length ? '[{[]' : VALUE_STARTS[key] ?? '\\S'})`, 'm').exec(plain);
    if (!match) continue;
    const start = match.index + match[0].length;
    const end = endOfValue(plain, start);
    return { whole: [match.index, end], value: [start, end], rest: path.slice(length) };
  }
  return undefined;
}

const commentsIn = (text: string, span: Span): string[] =>
  [...text.slice(...span).matchAll(new RegExp(`${STRING.source}|(${COMMENT.source})`, 'g'))].flatMap(([, comment]) => comment ?? []);

/** Replaces a stretch of the text, but for its comments. */
const replace = (text: string, span: Span, insert = ''): string => spliceAround(text, span, insert, commentsIn(text, span));

/** A list of numbers that keeps its shape is changed number by number, so that its comments keep their places. */
function setInPlace(text: string, span: Span, value: Value | bigint): string | undefined {
  const [before, after] = [bare(text).slice(...span), spell(value)];
  const shapeOf = (list: string): string => list.replace(NUMBER, '0').replace(/\s|,(?=\s*[\])])/g, '').replaceAll('(', '[').replaceAll(')', ']');
  if (!Array.isArray(value) || shapeOf(before) !== shapeOf(after)) return undefined;
  const numbers = after.match(NUMBER) ?? [];
  return [...before.matchAll(NUMBER)].reduceRight((edited, { index, 0: old }, i) =>
    splice(edited, [span[0] + index, span[0] + index + old.length], numbers[i]), text);
}

const asToml = (text: string, value: Span): string => `${HOLDER} = ${text.slice(...value)}`;

/** Comments that an edit has moved come before the holder. */
function fromToml(text: string, value: Span, edited: string): string {
  const start = edited.search(new RegExp(`^${HOLDER} = `, 'm'));
  return spliceAround(text, value, edited.slice(start + `${HOLDER} = `.length), edited.slice(0, start).split('\n').filter(Boolean));
}

/** A word, a number or a boolean, as text. */
export function get(text: string, path: Path): string | undefined {
  const found = find(text, path);
  return found && toml.get(asToml(text, found.value), [HOLDER, ...found.rest]);
}

export function valueOf(text: string, path: Path): Value | undefined {
  const found = find(text, path);
  return found && toml.valueOf(asToml(text, found.value), [HOLDER, ...found.rest]);
}

export function has(text: string, path: Path): boolean {
  const found = find(text, path);
  return found !== undefined && (!found.rest.length || toml.has(asToml(text, found.value), [HOLDER, ...found.rest]));
}

export function set(text: string, path: Path, value: Value | bigint): string {
  const found = find(text, path);
  if (!found) return appendLines(text, `${spellKey(path)} = ${spell(value)}`);
  if (found.rest.length) return fromToml(text, found.value, toml.set(asToml(text, found.value), [HOLDER, ...found.rest], value));
  return setInPlace(text, found.value, value) ?? replace(text, found.value, text[found.value[0]] === '(' ? `(${spell(value).slice(1, -1)})` : spell(value));
}

/** Adds a table to the end of a list of them, on a line of its own. */
export function push(text: string, path: Path, table: Values): string {
  const found = find(text, path);
  if (!found) return appendLines(text, `${spellKey(path)} = [\n  ${spell(table)},\n]`);
  return fromToml(text, found.value, toml.push(asToml(text, found.value), [HOLDER, ...found.rest], table));
}

export function remove(text: string, path: Path): string {
  const found = find(text, path);
  if (!found) return text;
  if (found.rest.length) return fromToml(text, found.value, toml.remove(asToml(text, found.value), [HOLDER, ...found.rest]));
  const [from, to] = found.whole;
  const isAfterComma = text[from - 1] === ',';
  const rest = (isAfterComma ? /^°?/ : /^°?[ \t]*(,[ \t]*|;?[ \t]*\n?)/).exec(text.slice(to))?.[0] ?? '';
  return replace(text, [from - Number(isAfterComma), to + rest.length]);
}
