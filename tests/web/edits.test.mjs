// How a control changes a recipe's text.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { Midori } from '@midori/wasm';
import { runnerImport } from 'vite';
import { root } from '../e2e/support.mjs';

const load = async (name) => (await runnerImport(path.join(root, 'web/workbench/src/text', name))).module;
const [toml, settings, { leavesOf, valueAt }] = [await load('toml.ts'), await load('settings.ts'), await load('values.ts')];
const { numberFrom } = await load('../ui/numbers.ts');

for (const [before, key, value, after] of [
  ['[a] # one\nb = 1.0 # two\n', 'a.b', 2.5, '[a] # one\nb = 2.5 # two\n'],
  ['[a] # one\n\n# next\n[c]\n', 'a.b', true, '[a] # one\nb = true\n\n# next\n[c]\n'],
  ['[c]\nd = 1', 'a.b', 'x"\n', '[c]\nd = 1\n\n[a]\nb = "x\\"\\n"\n'],
  ['a = { c = 1 } # one\n', 'a.b', [1, 2], 'a = { c = 1, b = [1, 2] } # one\n'],
  ['a = {}\n', 'a.b.c', 1, 'a = { b.c = 1 }\n'],
  ['a.c = 1\n[d]\n', 'a.b', 1, 'a.c = 1\na.b = 1\n[d]\n'],
  ['[d]\n', 'seed', 2n ** 62n, 'seed = 4611686018427387904\n[d]\n'],
  ['[[a]]\nb = 1\n[[a]]\nb = 2\n', 'a.1.b', 3, '[[a]]\nb = 1\n[[a]]\nb = 3\n'],
  ['[[a]]\nb = 1\n[[a]]\n', 'a.0.c.d', 3, '[[a]]\nb = 1\nc.d = 3\n[[a]]\n'],
  ['["a"]\n\'b\' = """\nb = 1\n"""\n', 'a.b', '', '["a"]\n\'b\' = ""\n'],
]) {
  test(`setting ${key} in ${JSON.stringify(before)}`, () => {
    assert.equal(toml.set(before, key.split('.').map((part) => (/\d/.test(part) ? Number(part) : part)), value), after);
  });
}

test('removing takes a value with its comma or its lines, and nothing else', () => {
  assert.equal(toml.remove('a = { b = 1, c = 2 }\n', ['a', 'b']), 'a = { c = 2 }\n');
  assert.equal(toml.remove('a = { b = 1, c = 2 }\n', ['a', 'c']), 'a = { b = 1 }\n');
  assert.equal(toml.remove('# top\nb = 1\nc = 2\n', ['b']), '# top\nc = 2\n');
  for (const text of ['x = 1 # one\n', 'x = 1\n[[a]]\nb = 1\n', 'a = []\n', 'a = [{ b = 1 }]\n']) {
    assert.equal(toml.remove(toml.push(text, ['a'], { b: [2] }), ['a', toml.lengthOf(text, ['a'])]), text);
  }
});

test('no edit takes a comment', () => {
  const color = 'c = [\n  0.1, # red\n  0.2, 0.3, # the rest\n] # bark\n';
  for (const syntax of [toml, settings]) {
    assert.equal(syntax.set(color, ['c'], [1, 0.5, 0]), 'c = [\n  1, # red\n  0.5, 0, # the rest\n] # bark\n');
    assert.equal(syntax.set(color, ['c'], [1]), '# red\n# the rest\nc = [1] # bark\n');
    assert.equal(syntax.remove(color, ['c']), '# red\n# the rest\n# bark\n');
    assert.equal(syntax.remove('a = "#fff" # white\nb = 1\n', ['a']), '# white\nb = 1\n');
    assert.equal(syntax.remove('a = { c = [1, # one\n 2], d = 1 }\n', ['a', 'c']), '# one\na = { d = 1 }\n');
  }
  assert.equal(toml.remove('[[a]] # first\nb = 1 # one\n[[a]]\nb = 2\n', ['a', 0]), '# first\n# one\n[[a]]\nb = 2\n');
  assert.equal(toml.remove('a = [\n{ b = 1 }, # one\n{ b = 2 }, # two\n]\n', ['a']), '# one\n# two\n');
});

test("a grammar's list has a line for each entry, and keeps their comments", () => {
  const one = settings.push('axiom: F\n', ['edits'], { stem: '0/1' }).replace('},', '}, # low');
  const two = settings.set(settings.push(one, ['edits'], { stem: '0/2' }), ['edits', 1, 'at'], 0.5);
  assert.equal(two, 'axiom: F\nedits = [\n  { stem = "0/1" }, # low\n  { stem = "0/2", at = 0.5 },\n]\n');
  assert.deepEqual(settings.valueOf(two, ['edits']), [{ stem: '0/1' }, { stem: '0/2', at: 0.5 }]);
  assert.equal(settings.remove(two, ['edits', 1]), one);
  assert.match(settings.remove(two, ['edits', 0]), /\[\s+# low\n {2}{ stem = "0\/2"/);
});

test("a seed is not written over a grammar's own number of that name", () => {
  assert.equal(settings.set('seed = 0.5\naxiom: F(seed)\n', ['seed'], 7n), 'seed = 0.5\naxiom: F(seed)\nseed = 7\n');
  assert.equal(settings.get('axiom: F\nseed = 7 # lucky\n', ['seed']), '7');
});

test('numbers are read as people type them', () => {
  for (const [typed, number] of [['0,5', 0.5], [' -1,25 ', -1.25], ['.5', 0.5], ['1e3', 1000], ['1x', undefined], ['1,2,3', undefined], ['', undefined]]) {
    assert.equal(numberFrom(typed, false), number, typed);
  }
  assert.deepEqual(['8,000', '250 000', '0,500'].map((typed) => numberFrom(typed, true)), [8000, 250_000, 0.5]);
});

test('a setting of a grammar is changed where it stands, even under a figure of the book', () => {
  const book = 'n=5, δ=22.5°\naxiom: F\nF -> F[+F]\n';
  assert.equal(settings.set(settings.set(book, ['angle'], 30), ['steps'], 2), 'n=2, δ=30°\naxiom: F\nF -> F[+F]\n');
  assert.equal(settings.remove(book, ['angle']), 'n=5\naxiom: F\nF -> F[+F]\n');
  assert.equal(settings.set('# steps = 1\nsteps: 3 # few\nT = t;', ['steps'], 4), '# steps = 1\nsteps: 4 # few\nT = t;');
  assert.equal(settings.set('tropism = [0, 1, 0] # [up]\n', ['tropism'], [1, 0, 0]), 'tropism = [1, 0, 0] # [up]\n');
  assert.equal(settings.set('S = T;\nT = t;', ['tropism'], [1, 0, 0]), 'S = T;\nT = t;\ntropism = [1, 0, 0]\n');
});

test('and whether it spans lines, sits in braces, or looks like a rule', () => {
  assert.equal(settings.set('colors = [\n [1, 0, 0], # red]\n] // see [1]\nS = T;', ['colors'], []), '# red]\ncolors = [] // see [1]\nS = T;');
  assert.equal(settings.set('leaf = { size = 3 }\n', ['leaf', 'size'], 4), 'leaf = { size = 4 }\n');
  assert.equal(settings.remove('leaf = { size = 3, teeth = 2 }\n', ['leaf', 'size']), 'leaf = { teeth = 2 }\n');
  assert.equal(settings.set('axiom = e\nn=3\ne : * -> F\n', ['elasticity'], 1), 'axiom = e\nn=3\ne : * -> F\nelasticity = 1\n');
  assert.equal(settings.set('axiom = F\nn=3\n', ['steps'], 1), 'axiom = F\nn=1\n');
});

test('a table or a list is added inside braces where its parent has them', () => {
  assert.equal(toml.push('a = { b = 1 }\n', ['a', 'c'], { d: 1 }), 'a = { b = 1, c = [{ d = 1 }] }\n');
  assert.equal(toml.addTable('a = { b = 1 }\n', ['a', 'c'], { d: 1 }), 'a = { b = 1, c = { d = 1 } }\n');
});

const midori = await Midori.load();
for (const name of ['pine', 'virginia_creeper', 'fern', 'bush', 'woodland']) {
  test(`writing every value of ${name} into its text changes no value and no comment`, () => {
    const { kind, source } = midori.about.presets.find((preset) => preset.name === name);
    const values = midori.parse(kind, source).toJson();
    const leaves = leavesOf(values).filter(([[key], value]) => key !== 'states' && !(Array.isArray(value) && typeof value[0] !== 'number'));
    const text = leaves.reduce((edited, [key, value]) => (kind === 'lsystem' ? settings : toml).set(edited, key, value), source);
    const read = midori.parse(kind, text).toJson();
    for (const [key, value] of leaves) assert.deepEqual(valueAt(read, key), value, key.join('.'));
    assert.deepEqual(text.match(/# .*/g), source.match(/# .*/g));
  });
}
