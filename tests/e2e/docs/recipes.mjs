// Checks a TOML block of the manual, which may be only a part of a recipe or a project.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { root } from '../support.mjs';

/** For each kind: lines that a part may lack, each with the keys that make it needless, and the command that reads it. */
const KINDS = {
  species: {
    lines: [['based_on = "oak"', 'based_on', 'species']],
    command: 'info -s block.toml',
  },
  ivy: {
    lines: [['name = "Ivy"', 'name']],
    command: 'ivy --values --seed 1 -s block.toml',
  },
  patch: {
    lines: [['asset = {kind = "nature_patch", name = "Patch"}', 'asset'], ['patch.size = 32', 'patch']],
    command: 'build --dry-run -o unbuilt around-block.toml',
  },
  project: {
    lines: [['name = "Project"', 'name'], ['assets = [{recipe = "oak"}]', 'assets']],
    command: 'build --dry-run -o unbuilt block.toml',
  },
};

const keysOf = (kind) => Object.keys(JSON.parse(fs.readFileSync(path.join(root, `schemas/${kind}.schema.json`))).properties);

/** It is taken as the first kind that has all its tables and keys. */
export function assertSoundRecipe(folder, text) {
  const keys = Object.keys(getStaticTOMLValue(parseTOML(text)));
  const kind = Object.keys(KINDS).find((name) => keys.every((key) => keysOf(name).includes(key)));
  assert.ok(kind, `no kind of recipe has all of ${keys.join(', ')}`);
  const lacking = KINDS[kind].lines.filter(([, ...needless]) => !needless.some((key) => keys.includes(key)));
  folder.write('block.toml', [...lacking.map(([line]) => line), text].join('\n'));
  folder.write('around-block.toml', 'name = "Project"\nassets = [{recipe = "block.toml"}]\n');
  const { status, stderr } = folder.shell(`"$0" ${KINDS[kind].command}`);
  assert.ok(status === 0 && !/warning/i.test(stderr), `as a ${kind}:\n${text}\n${stderr}`);
}
