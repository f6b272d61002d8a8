import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Folder, root } from './support.mjs';

const recipes = path.join(root, 'examples/recipes');
const namesEndingIn = (extension) => fs.readdirSync(recipes).filter((name) => name.endsWith(extension));

for (const name of namesEndingIn('.toml')) {
  test(`${name} grows without a warning or a note, and the docs list it`, () => {
    assert.equal(new Folder().run(['generate', '--no-textures', '-s', path.join(recipes, name)]).stderr, '');
    assert.ok(fs.readFileSync(path.join(root, 'docs/directing.md'), 'utf8').includes(name));
  });
}

for (const name of namesEndingIn('.obj')) {
  test(`${name} is what its script writes`, () => {
    const script = path.join(root, `scripts/model-${path.basename(name, '.obj')}.mjs`);
    assert.equal(execFileSync(process.execPath, [script], { encoding: 'utf8' }), fs.readFileSync(path.join(recipes, name), 'utf8'));
  });
}
