// midori build.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import test from 'node:test';
import { PNG } from 'pngjs';
import { Folder, program, root, sapling } from './support.mjs';

const SEASONS = '[states.autumn]\ntextures.leaf_color = [0.7, 0.3, 0.1]\n';
const PATCH = 'asset = { kind = "nature_patch", name = "Plot" }\npatch = { size = 4 }\n' +
  'trees = [{ species = "sapling.toml", variants = 1, density = 0.2, spacing = 1 }]\n';
const WALL = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n';
const entry = (recipe, rest = '') => `[[assets]]\nrecipe = "${recipe}"\n${rest}\n`;
const tree = (rest) => entry('recipes/sapling.toml', rest);
const png = (shade) => PNG.sync.write(Object.assign(new PNG({ width: 8, height: 8 }), { data: Buffer.alloc(256, shade) }));

class Level extends Folder {
  constructor(...entries) {
    super();
    this.write('recipes/sapling.toml', sapling() + SEASONS);
    this.write('recipes/plot.toml', PATCH);
    this.write('wall.obj', WALL);
    this.set(...entries);
  }

  /** Drawing takes most of a small build's time, so there is a sheet only where a test says so. */
  set(...entries) {
    const text = entries.join('');
    this.write('midori.toml', `name = "Level"\n${text.includes('contact_sheet') ? '' : 'contact_sheet = false'}\n${text}`);
    return this;
  }

  built(flags = '') {
    return this.json(`build ${flags}`).built;
  }

  shown(under = 'build') {
    return this.list(under).filter((name) => !/\/\.|\/$/.test(name)).map((name) => path.relative(under, name));
  }

  contents(under) {
    return this.shown(under).map((name) => [name, this.read(`${under}/${name}`)]);
  }

  faults(status = 3) {
    return this.error('build', status).problems.map(({ file, line, field, message }) => `${file ?? ''}:${line ?? ''} ${field ?? ''}: ${message}`);
  }
}

function assertMatches(lines, patterns) {
  assert.equal(lines.length, patterns.length, lines.join('\n'));
  patterns.forEach((pattern, i) => assert.match(lines[i], pattern));
}

test("a patch's ground is named by the patch's own keys, and it is built again when that changes", () => {
  const level = new Level(entry('recipes/plot.toml', 'set.heightmap = { path = "hill.png", range = [0, 12] }\npatch.prototypes = false'));
  level.write('recipes/hill.png', png(255));
  assert.equal(level.built().length, 1);
  level.run('nature -p recipes/plot.toml --heightmap recipes/hill.png --height-range 0,12 --no-prototypes -o alone');
  assert.deepEqual(level.contents('build/generic/plot'), level.contents('alone'));
  level.write('recipes/hill.png', png(200));
  assert.deepEqual([level.built().length, level.built().length], [1, 0]);
});

test('each set has the bytes of the matching command, and the manifest names it', () => {
  const level = new Level('[defaults]\nseed = 5\nages = [8]\ntargets = ["godot"]\n',
    tree('variants = 2\nseasons = ["summer", "autumn"]\nconditions = ["snag"]\nset.trunk.height = 2\nfolder = "a/b"'),
    entry('english_ivy', 'host = "wall.obj"\nwith_host = true\ntextures = false\ntargets = ["generic"]\nformats = ["gltf"]'),
    entry('bush', 'formats = ["svg"]'),
    entry('recipes/plot.toml', 'patch.tiles = [2, 1]\npatch.tile = [-1, 0]\npatch.csv = true'));
  const result = level.json('build');
  assert.deepEqual([result.assets, result.warnings], [8, []]);
  const sapl = 'generate -s recipes/sapling.toml -n 2 --set trunk.height=2 --age 8 --condition snag --target godot';
  for (const [folder, command] of Object.entries({
    'godot/a/b/sapling_summer_8y_snag': `${sapl} -o OUT/sapling_summer_8y_snag.glb`,
    'godot/a/b/sapling_autumn_8y_snag': `${sapl} --state autumn -o OUT/sapling_autumn_8y_snag.glb`,
    'generic_gltf/english_ivy': 'ivy --host wall.obj --with-host --no-textures -o OUT/english_ivy.gltf',
    'generic_svg/bush': 'lsystem -g bush -o OUT/bush.svg',
    'godot/plot': 'nature -p recipes/plot.toml --tiles=-1..0,0 --csv --target godot -o OUT',
  })) {
    level.run(`${command.replace('OUT', `alone/${folder}`)} --seed 5`);
    assert.deepEqual(level.contents(`build/${folder}`), level.contents(`alone/${folder}`), folder);
  }
  const { schema, sets } = JSON.parse(level.read('build/midori_project.json'));
  assert.equal(schema, 'midori.project.v1');
  assert.deepEqual(sets.map(({ entry: name, season, age }) => [name, season, age]).slice(1, 3), [['sapling', 'autumn', 8], ['english_ivy', undefined, undefined]]);
  const named = sets.flatMap((set) => [set.manifest ?? [], set.models ?? [], set.packages?.map((name) => `${name}/midori_nature.json`) ?? []]).flat();
  assert.equal(named.length, 10);
  for (const name of named) assert.ok(level.shown().includes(name), name);
});

test('every format and target gives the files that the manifest names', () => {
  const level = new Level('[defaults]\nformats = ["glb", "fbx", "usda", "usdz", "obj", "svg"]\ncompress = "quantize"\nmax_joints = 4\n',
    tree('targets = ["unreal", "web"]\nwind = "uv"'), tree('name = "boned"\nwind = "bones"\nformats = ["glb"]'), entry('recipes/plot.toml', 'formats = ["fbx"]'));
  level.built();
  const { sets } = JSON.parse(level.read('build/midori_project.json'));
  assert.equal(sets.length, 12);
  const shown = level.shown();
  for (const set of sets) {
    const named = [set.manifest ?? [], set.models ?? [], set.scene ?? []].flat();
    assert.ok(named.length && named.every((name) => shown.includes(name)), set.folder);
  }
  assert.equal(level.document('build/generic/boned/boned.glb').skins[0].joints.length, 4);
});

test('only what has changed is built again', () => {
  const entries = [tree('seasons = ["summer"]'), entry('recipes/barked.toml'), entry('recipes/plot.toml'),
    entry('english_ivy', 'host = "wall.obj"\ntextures = false')];
  const level = new Level(...entries);
  level.write('recipes/barked.toml', `${sapling()}bark_albedo = "bark.png"\n`);
  level.write('recipes/bark.png', png(255));
  assert.equal(level.json('build --dry-run').due.length, 4);
  assert.ok(!fs.existsSync(level.path('build')));
  assert.equal(level.built().length, 4);
  const after = (change) => {
    change();
    const built = level.built().map((folder) => path.basename(folder));
    assert.deepEqual(level.built(), []);
    return built;
  };
  const model = 'build/generic/barked/barked.glb', first = level.read(model);
  assert.deepEqual(after(() => level.set('# a remark\n', ...entries.toReversed())), []);
  assert.deepEqual(after(() => level.write('recipes/bark.png', png(255))), []);
  assert.deepEqual(after(() => fs.rmSync(level.path(model))), ['barked']);
  assert.deepEqual(after(() => fs.truncateSync(level.path(model), 1000)), ['barked']);
  assert.deepEqual(level.read(model), first);
  assert.deepEqual(after(() => level.write('recipes/bark.png', png(254))), ['barked']);
  assert.deepEqual(after(() => level.write('wall.obj', WALL.replace('1 1 0', '1 2 0'))), ['english_ivy']);
  assert.deepEqual(after(() => level.set(tree('seasons = ["summer", "autumn"]'), ...entries.slice(1))), ['sapling_autumn']);
  assert.deepEqual(after(() => level.set(tree('seasons = ["summer"]\nlod = 1'), ...entries.slice(1))), ['sapling_summer']);
  assert.deepEqual(after(() => fs.rmSync(level.path('build/midori_project.json'))), []);
  assert.ok(level.shown().includes('midori_project.json') && !level.shown().some((name) => name.includes('.edited')));

  level.write('recipes/sapling.toml', `# a remark\n${level.read('recipes/sapling.toml')}`);
  const { built, written } = level.json('build');
  assert.deepEqual([built, written], [['generic/sapling_summer', 'generic/plot'], 0]);
  fs.renameSync(level.path('build'), level.path('moved'));
  assert.equal(JSON.parse(level.shell('cd recipes && "$0" build .. -o ../moved --json').stdout).skipped, 4);
});

test('stale files go, and nothing of the user\'s is lost', () => {
  const level = new Level(tree('variants = 3'), tree('name = "gone"\nvariants = 3\nfolder = "old"'), tree('name = "clean"\nfolder = "older"'));
  level.built();
  for (const name of ['sapling/notes.txt', 'sapling/sapling_0.glb', 'sapling/sapling_2.glb', 'old/gone/gone_1.glb']) level.write(`build/generic/${name}`, name);
  fs.copyFileSync(level.path('build/generic/sapling/sapling_1.glb'), level.path('build/generic/sapling/sapling_9.glb'));
  const { removed, warnings } = level.set(tree('variants = 2')).json('build');
  assert.deepEqual([removed, warnings.length], [3, 3]);
  assert.deepEqual(level.shown('build/generic'), ['old/gone/gone_1.glb',
    ...['notes.txt', 'sapling_0.glb', 'sapling_0.glb.edited', 'sapling_1.glb', 'sapling_2.glb', 'sapling_9.glb'].map((name) => `sapling/${name}`)]);
  assert.ok(!fs.existsSync(level.path('build/generic/older')));
  assert.equal(String(level.read('build/generic/sapling/sapling_0.glb.edited')), 'sapling/sapling_0.glb');

  level.write('build/generic/sapling/sapling_0.glb', 'again');
  const before = level.snapshot();
  assertMatches(level.set(tree('variants = 3')).faults(4), [/sapling_2.glb" is in the way/]);
  assert.deepEqual({ ...level.snapshot(), 'midori.toml': '' }, { ...before, 'midori.toml': '' });
  level.built('--force');
  assert.equal(String(level.read('build/generic/sapling/sapling_0.glb.edited2')), 'again');

  level.write('other.toml', `name = "Other"\n${tree()}`);
  assert.match(level.error('build other.toml', 4).problems[0].message, /holds the project "Level"/);
});

test('a file that the project reads is neither replaced nor removed', () => {
  const level = new Level(tree());
  level.built();
  const ivy = entry('english_ivy', 'host = "build/generic/sapling/sapling.glb"\ntextures = false\nset.coverage = 0.05');
  assertMatches(level.set(tree(), ivy).faults(4), [/host: .*in a folder that the build fills/]);
  assert.equal(level.set(ivy).json('build').removed, 0);
  assert.deepEqual(level.built(), []);
});

test('every fault is reported at once, where it is, and sound entries are built', () => {
  const level = new Level(tree('name = "kept"'));
  level.built();
  const manifest = level.read('build/midori_project.json');
  level.write('recipes/bad.toml', sapling().replace('height = 3.0', 'height = -3'));
  level.write('recipes/bare.toml', `${sapling()}bark_albedo = "none.png"\n`);
  level.set(tree('name = "kept"\nvaraints = 2'), entry('oek'), entry('recipes/bad.toml', 'ages = [5, 9]'), entry('recipes/bare.toml'),
    tree('name = "a"\nseasons = ["fall"]'), tree('name = "b"\nset.trunk.hieght = 1'), entry('english_ivy', 'host = "no.obj"'),
    tree('name = "c"\ntargets = ["unty"]\nlod = -1'), tree('name = "d"\nset.budgets.max_stems = 2'), tree('name = "sound"'));
  const lines = String(level.read('midori.toml')).split('\n');
  const at = (text, rest) => new RegExp(`^midori.toml:${lines.findIndex((line) => line.includes(text)) + 1} .*${rest}`);
  assertMatches(level.faults(), [at('varaints', 'did you mean variants'), at('oek', 'did you mean the built-in oak'), at('fall', 'available: autumn'),
    at('hieght', 'did you mean height'), at('no.obj', 'cannot read'), at('unty', 'must be one of'), at('lod =', 'must be in'), at('max_stems', 'raise this key'),
    /^recipes\/bad.toml:5 trunk.height/, /^recipes\/bare.toml:19 textures.bark_albedo.*none.png/]);
  assert.deepEqual(level.shown('build/generic'), ['kept/kept.glb', 'sound/sound.glb']);
  assert.deepEqual(level.read('build/midori_project.json'), manifest);
  assert.match(level.run('build', 3).stderr, /^recipes\/bad.toml:5: Error: trunk.height: must be positive/m);
});

test('names and paths neither leave the output folder nor collide', () => {
  const level = new Level();
  const refuses = (pattern, ...entries) => assertMatches(level.set(...entries).faults(), [pattern]);
  for (const name of ['../x', '/x', 'a\\\\b', 'C:x', '.midori_build', 'a b']) refuses(/name: .*only letters/, tree(`name = "${name}"`));
  for (const folder of ['..', 'a/../..', '/tmp', 'a//b']) refuses(/folder: .*inside the output folder/, tree(`folder = "${folder}"`));
  refuses(/device on Windows/, tree('name = "Aux"'));
  refuses(/too long/, tree(`name = "${'x'.repeat(95)}"\nseasons = ["autumn"]`));
  refuses(/atlas: .*only letters/, tree('atlas = "../x"'));
  refuses(/twice/, tree('targets = ["web", "web"]'));
  refuses(/at most 4096 sets/, entry('recipes/plot.toml', 'variants = 5000'));
  assert.ok(!fs.existsSync(level.path('build')));
  refuses(/line 3 also makes a set called "Érable"/, tree('name = "Érable"'), tree('name = "érable"\nfolder = "other"'));
  refuses(/also makes/, tree('seasons = ["autumn"]'), tree('name = "sapling_autumn"'));
  refuses(/overlaps/, tree(), tree('name = "maps"\nfolder = "sapling"'));
  refuses(/could have the names/, tree('atlas = "a"\nvariants = 2'), tree('atlas = "a"\nname = "sapling_1"'));

  fs.mkdirSync(level.path('outside'));
  fs.symlinkSync(level.path('outside'), level.path('build/web'));
  assertMatches(level.set(tree('targets = ["web"]')).faults(4), [/is a link/]);
  assert.deepEqual(level.list('outside'), []);
});

test('a receipt cannot have a file outside the output folder removed', () => {
  const level = new Level(tree());
  level.built();
  fs.copyFileSync(level.path('build/generic/sapling/sapling.glb'), level.path('mine.glb'));
  for (const name of level.list('build/.midori_build')) level.write(name, String(level.read(name)).replace('generic/sapling/sapling.glb', '../mine.glb'));
  level.set(tree('name = "other"')).built();
  assert.ok(fs.existsSync(level.path('mine.glb')));
});

test('shards together make the whole build, and the last writes the manifest and the sheet', () => {
  const level = new Level('contact_sheet = true\n', tree('variants = 2\ntargets = ["unity", "web"]\ncompress = "quantize"'), entry('recipes/plot.toml'));
  assert.deepEqual([1, 0].map((shard) => level.json(`build --shard ${shard}/2 -o parts`).manifest), [undefined, 'midori_project.json']);
  level.built('--threads 1');
  assert.deepEqual(level.contents('parts'), level.contents('build'));
  const sheet = PNG.sync.read(level.read('build/contact_sheet.png'));
  assert.equal(sheet.width, 512);
  const shadesIn = (column, row) => new Set(Array.from({ length: 200 }, (_, i) => sheet.data[4 * ((row * sheet.height / 2 + 30 + i) * 512 + column * 256 + 128)])).size;
  assert.deepEqual([[0, 0], [1, 0], [0, 1], [1, 1]].map((tile) => shadesIn(...tile) > 10), [true, true, true, false]);
});

test('plants that share an atlas have one material, and show the leaves that they did alone', async () => {
  const entries = (atlas) => ['[defaults]\ntargets = ["godot"]\nlod = 0\n', tree(`${atlas}\nseasons = ["summer", "autumn"]`),
    tree(`${atlas}\nname = "needles"\nset.textures = { leaf_shape = "needle", leaf_resolution = 200 }\nset.canopy.roughness = 0.3`)];
  const level = new Level(...entries(''));
  level.built('-o alone');
  assert.deepEqual(level.set(...entries('atlas = "hedge"')).built(), ['godot/hedge']);

  /** At the middle of each of its triangles: the colour, whether it is cut out, and the roughness. */
  async function leavesOf(file) {
    const model = await level.model(file);
    const leaves = model.listMeshes()[0].listPrimitives().find((primitive) => primitive.getMaterial().getName().startsWith('leaves'));
    const material = leaves.getMaterial(), uvs = leaves.getAttribute('TEXCOORD_0').getArray(), indices = leaves.getIndices().getArray();
    const [color, orm] = [material.getBaseColorTexture(), material.getMetallicRoughnessTexture()].map((map) => PNG.sync.read(Buffer.from(map.getImage())));
    const samples = Array.from({ length: indices.length / 3 }, (_, i) => {
      const [u, v] = [0, 1].map((axis) => [0.29, 0.34, 0.37].reduce((sum, weight, corner) => sum + weight * uvs[2 * indices[3 * i + corner] + axis], 0));
      const texel = ({ width, height, data }) => data.subarray(4 * (Math.floor(v * height) * width + Math.floor(u * width)));
      return [texel(color).subarray(0, 3).join(), texel(color)[3] / 255 >= material.getAlphaCutoff(), texel(orm)[1] * material.getRoughnessFactor()];
    });
    return { samples, material: [material.getName(), material.getAlphaCutoff(), material.getRoughnessFactor(), material.getBaseColorTexture().getURI()].join() };
  }
  const materials = new Set();
  for (const name of ['sapling_summer', 'sapling_autumn', 'needles']) {
    const [alone, shared] = [await leavesOf(`alone/godot/${name}/${name}.glb`), await leavesOf(`build/godot/hedge/${name}.glb`)];
    const same = alone.samples.filter(([color, isLeaf, rough], i) => color === shared.samples[i][0] && isLeaf === shared.samples[i][1] && Math.abs(rough - shared.samples[i][2]) < 1);
    assert.ok(alone.samples.some(([, isLeaf]) => isLeaf) && same.length > 0.99 * alone.samples.length, `${name}: ${same.length} of ${alone.samples.length}`);
    materials.add(shared.material);
    await level.validate(`build/godot/hedge/${name}.glb`);
  }
  assertMatches([...materials], [/^leaves_hedge,.*,midori_atlas\/leaves_hedge_albedo.png$/]);
  assert.deepEqual(level.shown().filter((name) => /_textures\/.*lea[fv]/.test(name)), []);
  level.set(...entries('atlas = "hedge"\nfoliage = "opaque"')).built();
  const [first, second] = ['sapling_summer', 'needles'].map((name) => level.document(`build/godot/hedge/${name}.glb`).materials[1]);
  assert.deepEqual([first.name, first.pbrMetallicRoughness], ['leaves_hedge_opaque_two_sided', second.pbrMetallicRoughness]);
  assert.equal(second.name, first.name);
  assertMatches(level.set(tree('atlas = "hedge"\nset.style = "lowpoly"')).faults(), [/atlas: is for plants that have textures/]);
});

test('--watch builds again after a save, and outlasts a fault', { timeout: 120_000 }, async () => {
  const level = new Level(tree(), tree('name = "other"\nobstacle = "wall.obj"\nset.obstacle_position = [3, 0, 0]'));
  const child = spawn('sh', ['-c', 'exec "$0" build --watch --json 2>&1', program], { cwd: level.root });
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const after = async (name, text) => {
    level.write('saving', text);
    fs.renameSync(level.path('saving'), level.path(name));
    return JSON.parse((await lines.next()).value);
  };
  try {
    assert.equal(JSON.parse((await lines.next()).value).built.length, 2);
    assert.deepEqual((await after('wall.obj', WALL.replace('1 1 0', '1 2 0'))).built, ['generic/other']);
    assert.equal((await after('recipes/sapling.toml', `${sapling()}oops`)).error.problems[0].file, 'recipes/sapling.toml');
    assert.equal((await after('recipes/sapling.toml', sapling('Mended'))).built.length, 2);
  } finally {
    child.kill();
    await once(child, 'exit');
  }
});

test('a heightmap\'s range and extent may start at or below zero', () => {
  const level = new Level(entry('recipes/plot.toml',
    'set.heightmap = { path = "hill.png", range = [0, 12], extent = [-8, -8, 8, 8] }'));
  level.write('recipes/hill.png', png(255));
  level.run('build');
  level.run('nature -p recipes/plot.toml --heightmap recipes/hill.png --height-range 0,12 --heightmap-extent=-8,-8,8,8 -o alone');
  assert.deepEqual(level.contents('build/generic/plot'), level.contents('alone'));
});

test('the committed schema and reference are current', () => {
  for (const [format, file] of [['json', 'schemas/project.schema.json'], ['markdown', 'docs/project-schema.md']]) {
    assert.equal(new Folder().run(`schema --kind project --format ${format}`).stdout, fs.readFileSync(path.join(root, file), 'utf8'));
  }
});

test('the abbey and the manual\'s project are sound', () => {
  const level = new Level();
  const abbey = level.json(['build', path.join(root, 'examples/abbey'), '-o', 'out', '--dry-run']);
  assert.deepEqual([abbey.assets >= 55, abbey.warnings], [true, []]);
  level.write('midori.toml', fs.readFileSync(path.join(root, 'docs/projects.md'), 'utf8').match(/```toml\n(.*?)```/s)[1]);
  assert.deepEqual(level.json('build --dry-run').warnings, []);
});
