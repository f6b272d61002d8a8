// info, maps, presets and schema, and the example program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { PNG } from 'pngjs';
import { Folder, build, presets, root, sapling, saplingFolder, sha256 } from './support.mjs';

test('info describes a species', () => {
  const folder = saplingFolder('[states.bare.leaves]\ncount = 0\n[materials]\nbark = "ash"\n');
  const { stdout } = folder.run(['info', '-s', 'sapling.toml', '--set', 'species.tags=["a", "b"]']);
  for (const part of [
    'Species: Sapling (Arbor parva)\n  Generator: WeberPenn\n  Tags: a, b\n',
    '  Materials:\n    Bark: ash\n',
    'Trunk:\n  Height: 3.00m (+/-15%)\n  Radius: 0.100m\n  Taper: 75%\n  Segments: 8\n',
    'Branches:\n  Level 1:\n    Count: 6 (+/-2)\n    Length: 1.20m (+/-0%)\n',
    '    Angle: 45 deg (+/-0 deg)\n  Level 2:\n',
    'Crown:\n  Shape: Spherical\n  Offset: 35%\n',
    '  Geometry: CrossBillboard\nStates: bare\n',
    'Textures:\n  Resolution: 64px\n  Seed: from species name\n  Bark style: Furrowed\n',
  ]) {
    assert.ok(stdout.includes(part), `${part}\nis not in\n${stdout}`);
  }
  assert.doesNotMatch(stdout, /Level 3|Rosette/);
});

test('info gives every field under --json, and only checks under --quiet', () => {
  const folder = saplingFolder();
  const result = folder.json('info -s sapling.toml --set trunk.height=12');
  assert.equal(result.command, 'info');
  assert.equal(result.recipe.trunk.height, 12);
  assert.equal(result.recipe.trunk.segments, 8);
  assert.equal(folder.run('info -s sapling.toml --quiet').stdout, '');
});

test('maps writes RGBA8 files named after the species', () => {
  const folder = new Folder();
  folder.write('a.toml', sapling('Field Maple'));
  const { stdout } = folder.run('maps -s a.toml');
  assert.match(stdout, /^Wrote "maps\/field_maple_bark_albedo\.png" \(64x64\)$/m);

  const { outputs } = folder.json('maps -s a.toml -o art/new --prefix x');
  assert.deepEqual(outputs.slice(0, 5).map((map) => map.output),
    ['bark_albedo', 'bark_normal', 'bark_orm', 'bark_height', 'leaf_card'].map((name) => `art/new/x_${name}.png`));
  for (const map of outputs) {
    const png = PNG.sync.read(folder.read(map.output));
    assert.deepEqual([png.width, png.height, png.colorType, png.depth], [map.width, map.height, 6, 8]);
    assert.equal(map.sha256, sha256(folder.read(map.output)));
  }
});

test("a species' name cannot lead maps out of their folder", () => {
  const folder = new Folder();
  folder.write('a.toml', sapling(`../up\\${'é'.repeat(300)}`));
  for (const { output } of folder.json('maps -s a.toml -o in/maps').outputs) {
    assert.match(output, /^in\/maps\/_\._up_é+_\w+\.png$/);
  }
});

test("an artist's image is found beside the species file", () => {
  const folder = new Folder();
  const image = new PNG({ width: 64, height: 64 });
  image.data.fill(Buffer.from([200, 10, 90, 255]));
  folder.write('art/a.toml', `${sapling()}bark_albedo = "images/bark.png"\n`);
  const missing = folder.error('generate -s art/a.toml', 4);
  assert.match(missing.message, /images\/bark\.png/);

  folder.write('art/images/bark.png', 'no picture');
  assert.match(folder.error('maps -s art/a.toml', 3).message, /not a PNG, JPEG.*convert it/);
  assert.ok(!fs.existsSync(folder.path('maps')));

  folder.write('art/images/bark.png', PNG.sync.write(image));
  folder.run('maps -s art/a.toml');
  assert.ok(PNG.sync.read(folder.read('maps/sapling_bark_albedo.png')).data.equals(image.data));
});

test('presets lists the built-in species', () => {
  const { stdout } = new Folder().run('presets');
  for (const name of ['oak', 'pine', 'palm', 'willow', 'joshua']) {
    assert.ok(presets.includes(name));
    assert.match(stdout, new RegExp(`^${name} `, 'm'));
  }
});

test('presets keeps those of any biome that is given, and with every tag', () => {
  const folder = new Folder();
  const all = folder.json('presets').presets;
  const oak = all.find(({ name }) => name === 'oak');
  assert.deepEqual([oak.title, oak.biome, oak.tags.slice(0, 2)], ['Oak (Quercus robur)', 'temperate', ['broadleaf', 'deciduous']]);
  for (const [flags, isKept] of [
    ['--biome Boreal', ({ biome }) => biome === 'boreal'],
    ['--biome desert --biome meadow', ({ biome }) => biome === 'desert' || biome === 'meadow'],
    ['--tag CONIFER --tag columnar', ({ tags }) => tags.includes('conifer') && tags.includes('columnar')],
    ['--tag columnar --biome temperate', ({ biome, tags }) => biome === 'temperate' && tags.includes('columnar')],
  ]) {
    const kept = all.filter(isKept);
    assert.ok(kept.length > 0, flags);
    assert.deepEqual(folder.json(`presets ${flags}`).presets, kept);
    assert.deepEqual(folder.run(`presets ${flags}`).stdout.match(/^\S+/gm), kept.map(({ name }) => name));
  }
  const { stdout, stderr } = folder.run('presets --tag conifer --tag palm');
  assert.equal(stdout, '');
  assert.match(stderr, /no preset has all/);
});

test("a preset's source grows the preset's tree", () => {
  const folder = new Folder();
  const source = fs.readFileSync(path.join(root, 'presets/species/oak.toml'), 'utf8');
  assert.equal(folder.run('presets oak').stdout, source);
  assert.equal(folder.json('presets oak').text, source);
  assert.equal(folder.json('presets oak -o my/oak.toml').outputs[0].sha256, sha256(source));
  const hash = (name) => folder.json(`generate -s ${name} --seed 1 --no-textures`).outputs[0].sha256;
  assert.equal(hash('my/oak.toml'), hash('oak'));
});

test('schema prints or writes either format', () => {
  const folder = new Folder();
  const schema = folder.json('schema');
  assert.equal(schema.properties.trunk.properties.height.type, 'number');
  folder.run('schema -o schemas/species.schema.json');
  assert.deepEqual(folder.document('schemas/species.schema.json'), schema);
  assert.match(folder.run('schema --format markdown').stdout, /^# /);
  assert.match(folder.json('schema --format markdown').text, /^# /);
});

test('the example reads from memory what generate writes', () => {
  const { stdout } = new Folder(path.join(build, 'read_tree')).run('oak 42');
  const folder = new Folder();
  for (const lod of folder.json('generate -s oak --seed 42').outputs[0].lods) {
    assert.ok(stdout.includes(`LOD${lod.level}: ${lod.vertices} vertices, ${lod.triangles} triangles`));
  }
  for (const { name } of folder.document('tree.glb').images) {
    assert.match(stdout, new RegExp(`^${name}: \\d+x\\d+, [1-9]\\d* solid pixels$`, 'm'));
  }
});
