// The next run clears what a killed one left, and never the files of one that is alive.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { program, saplingFolder, words } from './support.mjs';

const staged = (folder) => folder.list().filter((name) => path.basename(name).startsWith('.midori-'));
const options = { timeout: 120_000 };
const DAY = 24 * 60 * 60;

const forest = 'generate -s sapling.toml -n 100000 --target unity --threads 1 -o out/tree.glb';

/** A long run, stopped once it has files in a folder of maps too. Gives a way to kill it. */
async function stoppedRun(folder, t, command = forest) {
  const child = spawn(program, words(command), { cwd: folder.root, stdio: 'ignore' });
  const exit = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exit);
  t.after(kill);
  while (child.exitCode === null && !staged(folder).some((name) => name.includes('_textures/'))) await sleep(5);
  child.kill('SIGSTOP');
  return kill;
}

for (const command of ['generate -s sapling.toml -o out/a.glb', 'maps -s sapling.toml -o out', 'presets oak -o out/a.toml',
  'nature -p meadow --set patch.size=2 -o out']) {
  test(`a run's files are cleared once it is dead, and not before: ${command}`, options, async (t) => {
    const folder = saplingFolder();
    const kill = await stoppedRun(folder, t);
    const before = staged(folder);
    for (const name of before) fs.utimesSync(folder.path(name), 1, 1);
    folder.run(command);
    assert.deepEqual(before.filter((name) => !fs.existsSync(folder.path(name))), []);
    await kill();
    folder.run(command);
    assert.deepEqual(staged(folder), []);
  });
}

test('a killed handoff does not stand in the way of the next', options, async (t) => {
  const folder = saplingFolder();
  await (await stoppedRun(folder, t, 'handoff -o out'))();
  assert.notDeepEqual(staged(folder), []);
  folder.run('handoff -o out');
  assert.deepEqual(staged(folder), []);
});

test('a run outside a container is not taken for dead by one inside it', options, async (t) => {
  const folder = saplingFolder();
  const contained = (command) => folder.shell(`unshare --map-root-user --pid --fork "$0" ${command}`);
  if (contained('--version').status) return t.skip('this user may not make a container');
  await stoppedRun(folder, t);
  const before = staged(folder);
  assert.equal(contained('presets oak -o out/a.toml').status, 0);
  assert.deepEqual(before.filter((name) => !fs.existsSync(folder.path(name))), []);
});

test('a staged folder is cleared with its files, but nothing that a link in its place leads to', () => {
  const folder = saplingFolder();
  const [hidden, link] = ['.midori-99999999-0', '.midori-99999999-1'];
  for (const name of [hidden, 'mine']) {
    fs.mkdirSync(folder.path(name));
    folder.write(`${name}/a.bin`, 'x');
    fs.utimesSync(folder.path(name), 1, 1);
  }
  fs.symlinkSync('mine', folder.path(link));
  folder.run('presets oak -o a.toml');
  assert.equal(fs.existsSync(folder.path(hidden)), false);
  assert.ok(fs.existsSync(folder.path(`${link}/a.bin`)));
});

test('the files of another machine, or of 0.1, stay until none has been written for a week', () => {
  const folder = saplingFolder();
  const away = ['.midori-0123456789abcdef-99999999-0', '.midori-0123456789abcdef-99999999-1', '.midori-99999999-0'];
  const mine = ['.midori-1', '.midori-notes'];
  const age = (names, days) => names.forEach((name) => fs.utimesSync(folder.path(name), 0, Date.now() / 1000 - days * DAY));
  for (const name of [...away, ...mine]) folder.write(name, 'x');
  age([...away, ...mine], 30);
  age([away[1]], 6);
  folder.run('presets oak -o a.toml');
  assert.deepEqual(staged(folder), [...away, ...mine].sort());
  age(away, 8);
  folder.run('presets oak -o a.toml');
  assert.deepEqual(staged(folder), mine);
});
