// --age and --condition, and a range of ages across variants, shards and resumed runs.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Folder, saplingFolder, withoutReceipts } from './support.mjs';

const trees = 'generate -s sapling.toml --seed 5';
const agesOf = (result) => result.outputs.map((output) => output.age);

test('--age and --condition set their keys, and win over --set', () => {
  const folder = saplingFolder();
  folder.run(`${trees} --age 7.5 --condition dead --set age=90 -o flags.glb`);
  folder.run(`${trees} --set age=7.5 --set condition=dead -o keys.glb`);
  assert.deepEqual(folder.read('flags.glb'), folder.read('keys.glb'));
  folder.run('lsystem -g bush --steps 3 --seed 1 --no-textures --condition dead -o flag.glb');
  folder.run('lsystem -g bush --steps 3 --seed 1 --no-textures --set condition=dead -o key.glb');
  assert.deepEqual(folder.read('flag.glb'), folder.read('key.glb'));
});

test('a range is spread in equal ratios, and each variant can be grown again from its report', async () => {
  const folder = saplingFolder();
  const result = folder.json(`${trees} --age 5..500 -n 5 -o set.glb`);
  assert.deepEqual(agesOf(result), [5, 15.8, 50, 158, 500]);
  for (const { output, seed, age } of result.outputs) {
    folder.run(`generate -s sapling.toml --seed ${seed} --age ${age} -o again.glb`);
    assert.deepEqual(folder.read('again.glb'), folder.read(output));
    await folder.validate(output);
  }
  assert.match(folder.run(`${trees} --age 40..10 -n 3 -o set.glb`).stdout, /set_1\.glb", at 20 years/);
  assert.deepEqual(agesOf(folder.json(`${trees} -o plain.glb`)), [undefined]);
});

test('variants share their maps at one age, and have their own across a range', async () => {
  for (const [age, shared] of [['9', true], ['9..40', false]]) {
    const folder = saplingFolder();
    folder.run(`${trees} --age ${age} -n 2 --target godot -o tree.glb`);
    const maps = [0, 1].map((i) => folder.document(`tree_${i}.glb`).images.map((image) => image.uri));
    assert.equal(maps[0].some((uri) => maps[1].includes(uri)), shared);
    for (const i of [0, 1]) await folder.validate(`tree_${i}.glb`);
  }
});

test('shards of a range write what one run does', () => {
  const command = `${trees} --age 3..80 -n 5 --target unity --preview sheet.png -o out/tree.glb`;
  const [whole, parts] = [saplingFolder(), saplingFolder()];
  whole.run(command);
  for (const i of [2, 0, 1]) parts.run(`${command} --shard ${i}/3 --resume`);
  assert.deepEqual(withoutReceipts(parts.snapshot()), whole.snapshot());
});

test('--resume grows a range again if it is shared among more variants', () => {
  const folder = saplingFolder();
  const resume = (flags) => folder.json(`${trees} --resume -o tree.glb ${flags}`);
  resume('--age 4..64 -n 3');
  assert.equal(resume('--age 4..64 -n 3').skipped, 3);
  assert.deepEqual(agesOf(resume('--age 4..64 -n 5')), [4, 8, 16, 32, 64]);
  assert.equal(resume('--age 4 -n 5').skipped, 0);
  assert.equal(resume('--age 4 -n 6').skipped, 5);
});

test('a bad age is a usage error', () => {
  const folder = new Folder();
  for (const age of ['0', 'old', '5..', '..5', '5..0', '5-20', '1e3', '10001', 'nan'])
    assert.match(folder.error(`generate -s oak -n 2 --age ${age}`, 2).message, /for --age: expected years/);
  assert.match(folder.error('generate -s oak --age 5..50', 2).message, /needs -n/);
});
