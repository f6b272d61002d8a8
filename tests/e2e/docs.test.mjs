// The manual is true: its commands run, its recipes are sound, and its links lead somewhere.
//
// When you write a page:
// - Put commands in ```sh blocks. They run in order, in a folder that is empty for each page, and must
//   succeed without a warning. `examples/`, `integrations/`, `schemas/` and `build/midori` are there.
// - A block becomes a file if the paragraph just above it says "Save this as `NAME`", or is added to
//   one if it says "Add this to `NAME`". Other words may take the place of "this".
// - A file that the reader would bring, such as `wall.glb`, needs a row in docs/brought.mjs.
// - A command that does not start with `midori`, or cannot run here, needs a row in docs/exceptions.mjs.
//   So does one that takes over a second: it then runs only in `make test-docs`. Only that draws `--preview`, too.
// - A ```toml block must be a recipe or a project, or a part of one, that gives no warning. A part of a
//   species is tried on the oak; give it its own `based_on` if that does not suit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exceptionFor } from './docs/exceptions.mjs';
import { Page, pages } from './docs/pages.mjs';
import { Reader } from './docs/reader.mjs';
import { assertSoundRecipe } from './docs/recipes.mjs';
import { Folder, root } from './support.mjs';

const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
const makeTargets = [...(read('Makefile') + read('pipeline.mk')).matchAll(/^([a-z-]+):/gm)].map((match) => match[1]);
const isFullRun = Boolean(process.env.MIDORI_ALL_DOCS);
const helps = new Map();

/** What can be known of a command without running it: its make targets, or its flags, exist. */
function assertNamesExist(command) {
  for (const target of /^make((?: [a-z][a-z-]*(?= |$))*)/.exec(command)?.[1].match(/\S+/g) ?? []) {
    assert.ok(makeTargets.includes(target), `${command}: there is no target ${target}`);
  }
  const [, name, rest] = /\bmidori(?:\.sbatch)? +([a-z][a-z-]*)( .*|$)/.exec(command) ?? [];
  if (!name) return;
  if (!helps.has(name)) helps.set(name, new Folder().run([name, '--help']).stdout.split(/[\s,[\]]+/));
  for (const flag of rest.match(/(?<= )--?[a-z][a-z-]*/g) ?? []) {
    assert.ok(flag === '--help' || helps.get(name).includes(flag), `${command}: there is no flag ${flag}`);
  }
}

function follow(reader, command) {
  const exception = exceptionFor(command);
  assert.ok(exception || /^(build\/)?midori /.test(command), `${command}: needs a row in tests/e2e/docs/exceptions.mjs`);
  assertNamesExist(command);
  if (exception?.triedBy) {
    const [file, words] = exception.triedBy;
    assert.ok(read(file).includes(words), `${command}: ${file} no longer has "${words}"`);
  } else if (!exception?.unrun && (isFullRun || !exception?.slow)) {
    const typed = exception?.as?.(command) ?? command;
    reader.type(isFullRun ? typed : typed.replace(/ --preview \S+/, ''), exception?.status);
  }
}

for (const page of pages.filter(({ blocks }) => blocks.length)) {
  test(`${page.name} can be followed`, () => {
    const reader = new Reader(page);
    const recipes = [];
    for (const block of page.blocks) {
      const text = reader.keep(block);
      if (block.language === 'toml') recipes.push(text);
      if (block.commands) block.commands.forEach((command) => follow(reader, command));
      else assert.doesNotMatch(block.text, /^(\$ |(build\/)?midori |make |np[mx] )/m, 'commands belong in a ```sh block');
    }
    // These come last, since a recipe may name a file that a later command writes.
    for (const recipe of recipes) assertSoundRecipe(reader, recipe);
  });
}

test('the commands within sentences and tables name real targets and flags', () => {
  for (const page of pages) page.codeSpans.filter((span) => /^(make|midori) /.test(span)).forEach(assertNamesExist);
});

test('every link and picture leads to a file, and to a heading that it has', () => {
  const leadsNowhere = ({ file, anchor }) =>
    !fs.existsSync(path.join(root, file)) || (anchor && file.endsWith('.md') && !new Page(file).anchors.includes(anchor));
  const broken = pages.flatMap((page) => page.links.filter(leadsNowhere).map(({ href }) => `${page.name}: ${href}`));
  assert.deepEqual(broken, []);
});

test('every page and every picture is linked from a page', () => {
  const linked = new Set(pages.flatMap((page) => page.links.map(({ file }) => file).filter((file) => file !== page.name)));
  const files = fs.readdirSync(path.join(root, 'docs'), { recursive: true }).filter((name) => /\.(md|png|jpg)$/.test(name));
  assert.deepEqual(files.filter((name) => !linked.has(`docs/${name}`)), []);
});
