// --skeleton writes a file for each variant, which is reported and guarded as a model is.
import assert from 'node:assert/strict';
import test from 'node:test';
import { saplingFolder, sha256 } from './support.mjs';

for (const command of ['generate -s sapling.toml --format gltf', 'lsystem -g bush --steps 3', 'ivy --coverage 0.03']) {
  test(`each variant's skeleton is in the report: ${command}`, () => {
    const folder = saplingFolder();
    const { outputs } = folder.json(`${command} --no-textures --seed 1 -n 2 --skeleton stems/a.json`);
    for (const [i, { skeleton, stems, files }] of outputs.entries()) {
      const bytes = folder.read(`stems/a_${i}.json`);
      assert.deepEqual(skeleton, { output: `stems/a_${i}.json`, bytes: bytes.length, sha256: sha256(bytes) });
      assert.equal(JSON.parse(bytes).stems.filter(({ role }) => role !== 'root').length, stems);
      assert.equal(files, undefined);
    }
    folder.run(`${command} --no-textures --seed 2 -o /dev/null --skeleton alone.json`);
    assert.deepEqual(folder.read('alone.json'), folder.read('stems/a_1.json'));
  });
}

test('an SVG comes with the skeleton of the flat plant', () => {
  const folder = saplingFolder();
  assert.match(folder.run('lsystem -g bush --steps 3 --seed 1 -o a.svg --skeleton a.json').stdout, /^Skeleton: "a\.json"$/m);
  folder.run('lsystem -g bush --steps 3 --seed 1 --flat --no-textures --skeleton b.json');
  assert.deepEqual(folder.read('a.json'), folder.read('b.json'));
});

test('a skeleton replaces our own file, and a user\'s only with --force', () => {
  const folder = saplingFolder();
  const command = 'generate -s sapling.toml --no-textures --skeleton a.json';
  for (const seed of [1, 2]) folder.run(`${command} --seed ${seed}`);
  folder.write('a.json', '{"mine": true}');
  const before = folder.snapshot();
  assert.match(folder.error(`${command} --seed 3`, 4).message, /"a\.json" has been changed/);
  assert.deepEqual(folder.snapshot(), before);
  folder.run(`${command} --seed 3 --force`);
  assert.ok(JSON.parse(folder.read('a.json')).stems.length);
});

test('--from-skeleton is a path from the working folder, and the key one from the recipe', () => {
  const folder = saplingFolder();
  folder.run('generate -s sapling.toml --seed 1 --no-textures --skeleton trees/a.json');
  const sapling = String(folder.read('sapling.toml'));
  folder.write('trees/plain.toml', sapling);
  folder.write('trees/kept.toml', `skeleton = "a.json"\n${sapling}`);
  for (const recipe of ['trees/kept.toml', 'trees/plain.toml --from-skeleton trees/a.json']) {
    folder.run(`generate -s ${recipe} --seed 2 --no-textures --skeleton b.json`);
    assert.deepEqual(folder.read('b.json'), folder.read('trees/a.json'));
  }
});

test('the skeleton that a recipe names is never written over with another', () => {
  const folder = saplingFolder();
  folder.run('generate -s sapling.toml --seed 1 --no-textures --skeleton a.json');
  folder.write('kept.toml', `skeleton = "a.json"\n${folder.read('sapling.toml')}`);
  const [saved, command] = [folder.read('a.json'), 'generate -s kept.toml --seed 2 --no-textures --skeleton a.json'];
  folder.run(command);
  assert.match(folder.error(`${command} --set site.lean=9 --force`, 4).message, /which the run reads/);
  assert.match(folder.error(`${command} --set skeleton=`, 4).message, /a skeleton that the recipe names/);
  assert.deepEqual(folder.read('a.json'), saved);
});
