// Where instances stand.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  KINDS, Package, UNLIMITED, apart, greyPng, layer, leastGap, limits, patch, placed, table,
} from './nature-support.mjs';
import { Folder, sapling, saplingFolder } from './support.mjs';

const whole = { tile: { edge_fade: 0 } };
const TIGHT = table('profiles.mobile', { max_instances_per_tile: 512, max_instances_per_chunk: 96 }) +
  table('profiles.console', { max_instances_per_tile: 2048, max_instances_per_chunk: 256 });

test('density is linear, and instances are evenly spaced at any density or thinning', () => {
  const thinned = limits({ max_instances_per_tile: 300, max_instances_per_chunk: 300 });
  for (const [density, budget, expected] of [[0.05, UNLIMITED, 320], [0.5, UNLIMITED, 3200], [2, UNLIMITED, 12800], [0.5, thinned, 300]]) {
    const records = new Package(patch(layer('grass', { density }) + budget, whole)).records();
    assert.ok(Math.abs(records.length / expected - 1) < 0.05, `${records.length} at ${density}`);
    // Points at random would come some fifty times nearer.
    assert.ok(leastGap(records) > 0.45 * Math.sqrt(256 / records.length));
  }
});

test('the limits are met and filled, rare layers outlast common ones, and the warning gives the cost', () => {
  const body = layer('grass', { density: 1 }) + layer('weed', { density: 0.2 }) + layer('log', { density: 0.03 });
  const free = new Package(patch(body + UNLIMITED));
  assert.deepEqual(free.warnings, []);
  for (const [flags, tile, chunk] of [[[], 512, 96], ['--profile mobile', 512, 96], ['--profile console', 2048, 256]]) {
    const p = new Package(patch(body + TIGHT), flags);
    const count = p.records().length;
    assert.ok(count <= tile && count > 0.8 * tile);
    assert.ok(p.manifest.scatter.binary_files.every((file) => file.instance_count <= chunk));
    assert.equal(p.records(2).length, free.records(2).length);
    const wanted = new Package(patch(body + UNLIMITED), flags).records().length;
    const lost = Math.round(100 - 100 * count / wanted);
    assert.match(p.warnings[0], new RegExp(`thinned by ${lost}%, from ${wanted} instances to ${count},`));
    assert.equal(p.manifest.target_profile, flags.length ? flags.slice(10) : undefined);
  }
  assert.equal(new Package(patch(body + limits({ max_instances_per_tile: 1 }))).records().length, 1);
});

test('a limit that is not set thins nothing, and the package meets the one that it states', () => {
  const body = layer('grass', { density: 1 }) + layer('weed');
  const all = new Package(patch(body + UNLIMITED, whole)).records();
  for (const set of ['', table('profiles.console', { max_instances_per_tile: 9000, shadows: true })]) {
    const p = new Package(patch(body + set, whole));
    assert.deepEqual([p.warnings, p.records()], [[], all]);
    assert.ok(p.manifest.mobile.max_instances_per_tile < 1.5 * all.length);
    p.folder.run('validate-nature -i out');
  }
});

test("a layer's coverage is the share of its density that it has", () => {
  const full = new Package(patch(layer('weed', { density: 1 }), whole)).records().length;
  for (const coverage of [0.05, 0.3, 0.8]) {
    const count = new Package(patch(layer('weed', { density: 1, coverage }), whole)).records().length;
    assert.ok(Math.abs(count / full - coverage) < 0.015, `${count} at ${coverage}`);
  }
});

/** Whether a point is inside the outline, from above, of a placed mesh. */
function covers(mesh, record, { x, z }) {
  const points = mesh.POSITION.map((point) => placed(point, record));
  return mesh.indices.some((unused, i) => {
    if (i % 3) return false;
    const corners = mesh.indices.slice(i, i + 3).map((index) => points[index]);
    const sides = corners.map((a, n) => {
      const b = corners[(n + 1) % 3];
      return Math.sign((b[0] - a[0]) * (z - a[2]) - (b[2] - a[2]) * (x - a[0]));
    });
    return sides[0] !== 0 && sides.every((side) => side === sides[0]);
  });
}

test('nothing lies in a rock or a log, not even another', async () => {
  const p = new Package(patch(layer('grass', { density: 1 }) + layer('rock', { density: 0.15 }) +
    layer('log', { density: 0.15 }) + layer('rock', { density: 0.5, width: 0.1, height: 0.1 }) + UNLIMITED,
  { tile: { edge_fade: 0, size: 10 } }));
  const meshes = await Promise.all(p.manifest.prototypes.map(({ lods }) => p.mesh(lods[0].file)));
  const all = p.records();
  const solids = all.filter((r) => r.file.layer_index > 0);
  assert.ok([1, 2, 3].every((index) => p.records(index).length > 5));
  for (const solid of solids) {
    const mesh = meshes[solid.file.layer_index];
    assert.ok(covers(mesh, solid, { x: solid.x + 1e-3, z: solid.z + 2e-3 }));
    for (const other of all.filter((r) => r !== solid && apart(r, solid) < (r.file.layer_index ? 2 : 1.2))) {
      const outline = other.file.layer_index ? meshes[other.file.layer_index].POSITION.filter((_, i) => i % 7 === 0) : [[0, 0, 0]];
      for (const [x, , z] of outline.map((point) => placed(point, other))) assert.ok(!covers(mesh, solid, { x, z }));
    }
  }
});

test('rocks that have no room say so, and are thinned after plants, which have left their places bare', () => {
  assert.match(new Package(patch(layer('rock', { density: 2 }) + UNLIMITED)).warnings[0], /room for only about \d\d?% of the density of "rock"/);
  const body = layer('grass', { density: 1 }) + layer('rock');
  assert.deepEqual(new Package(patch(body + TIGHT)).records(1), new Package(patch(body + UNLIMITED)).records(1));
});

test('a layer that gathers lies at the foot of boulders, also of those in the next tile', () => {
  const body = (gather) => layer('rock', { density: 0.04, width: 0.5 }) + layer('grass', { density: 2, gather }) +
    layer('rock', { density: 3, width: 0.04, height: 0.03, gather }) + UNLIMITED;
  const tile = (gather, x, z = 0) => new Package(patch(body(gather)), `--tile ${x},${z}`);
  const boulders = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap(
    (z) => tile(1, x, z).records(0).map((r) => ({ x: r.x + 16 * x, z: r.z + 16 * z }))));
  const foot = 0.5 * 1.2 + 0.6; // the widest boulder, and the farthest that one shelters
  const isNear = (record) => boulders.some((boulder) => apart(boulder, record) < foot);
  const [loose, gathered] = [tile(0, 0), tile(1, 0)];
  for (const index of [1, 2]) {
    assert.ok(gathered.records(index).length > 50 && gathered.records(index).every(isNear));
    assert.ok(loose.records(index).filter(isNear).length < 0.6 * loose.records(index).length);
  }
  const own = gathered.records(0);
  assert.ok(gathered.records(1).some((record) => own.every((boulder) => apart(boulder, record) > foot)));
});

test('nothing lies in a crack', () => {
  const cracks = table('soil.cracks', { enabled: true, amount: 1, channel_width: 0.12, warp: 0.3 });
  const p = new Package(patch(cracks + layer('grass', { density: 1 }) + layer('rock', { width: 0.1 }) + UNLIMITED,
    { tile: { size: 8 } }), '--map-resolution 1601');
  const { at } = p.image('maps/masks_rgba.png');
  assert.ok(p.records().length > 200);
  for (const { x, z } of p.records()) assert.ok(at(Math.round(200 * (x + 4)), Math.round(200 * (z + 4)), 3) < 0.15);
});

test("the mask's top row lies at z_max, and nothing grows outside it or in a clearing", () => {
  const folder = new Folder();
  folder.write('mask.png', greyPng(33, (u, v) => (v < 0.5 ? 1 : 0)));
  const mask = { path: 'mask.png', extent: [-6, -6, 4, 6], clearings: [[0, 3, 1.5]] };
  const p = new Package(patch(layer('grass', { density: 1 }) + layer('rock') + table('scatter_mask', mask) + UNLIMITED, whole), [], { folder });
  assert.deepEqual(p.manifest.scatter_mask, mask);
  assert.ok(p.records().length > 900);
  for (const r of p.records()) assert.ok(r.x >= -6 && r.x <= 4 && r.z >= 0 && r.z <= 6 && apart(r, { x: 0, z: 3 }) > 1.5);
  assert.ok(p.records(1).every((rock) => apart(rock, { x: 0, z: 3 }) > 1.5 + 0.3));
  const tile = new Package(patch(layer('grass') + table('scatter_mask', { path: 'mask.png' })), '--tile 3,0', { folder });
  assert.ok(tile.records().length > 100 && tile.records().every((r) => r.z > 0), 'without an extent it lies over the tile');
});

test('layers of one kind have their own drifts and their own files', () => {
  const twins = [0, 40].map((offset) => layer('grass', { name: 'Twin/../Ü', coverage: 0.4, patch_softness: 0, seed_offset: offset, density: 1 }));
  const p = new Package(patch(twins.join('') + layer('rock', { name: '日本', density: 0 }) + UNLIMITED, whole));
  assert.deepEqual(p.manifest.prototypes.map(({ lods }) => lods[0].file),
    ['twin_ü', 'twin_ü_2', '日本'].map((stem) => `prototypes/${stem}_lod0.glb`));
  const { at } = p.image('maps/grass_density.png');
  const [first, second] = [0, 1].map((index) => p.records(index).map(
    (r) => at(Math.round((r.x + 8) * 63 / 16), Math.round((r.z + 8) * 63 / 16))));
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  assert.ok(mean(first) > 0.85 && mean(second) < 0.6);
});

/** The lowest that a grid can be at a point, whichever way its cell is cut. */
function lowestOn(height, side, x, z) {
  const [u, v] = [x, z].map((position) => (position / 16 + 0.5) * (side - 1));
  const [i, j] = [u, v].map((position) => Math.min(Math.floor(position), side - 2));
  const [a, b, c, d, s, t] = [height(i, j), height(i + 1, j), height(i, j + 1), height(i + 1, j + 1), u - i, v - j];
  return Math.min(s + t < 1 ? a + (b - a) * s + (c - a) * t : d + (c - d) * (1 - s) + (b - d) * (1 - t),
    s > t ? a + (b - a) * s + (d - b) * t : a + (c - a) * t + (d - c) * s);
}

for (const [name, flags, soil, deepest] of [
  ['mounds', '', { mound_height: 1.5 }, 0.3],
  ['a slope of 27 degrees', '--heightmap slope.png --height-range 0,11.5', {}, 0.5],
]) {
  test(`on ${name} no foot is over the heightmap or the preview, and none is far under`, async () => {
    const folder = new Folder();
    folder.write('slope.png', greyPng(48, (u, v) => 0.5 * (u + v)));
    const p = new Package(patch(KINDS.map((kind) => layer(kind, { density: 0.05 })).join('') + UNLIMITED, { soil, ...whole }),
      `--threads 2 ${flags}`, { folder });
    const preview = (await p.mesh('preview_tile.glb')).POSITION;
    const side = Math.sqrt(preview.length);
    const grounds = [[p.heights(), p.manifest.map_resolution], [(i, j) => preview[j * side + i][1], side]];
    for (const [index, { lods, kind }] of p.manifest.prototypes.entries()) {
      const feet = [[0, 0, 0], ...(await p.mesh(lods[0].file)).POSITION.filter(([, y]) => y <= 0)];
      const isLeftOut = flags !== '' && ['moss', 'litter', 'rock'].includes(kind);
      assert.equal(p.warnings.some((warning) => warning.startsWith(`most of "${kind}" was left out`)), isLeftOut);
      assert.ok(isLeftOut ? p.records(index).length < 10 : p.records(index).length > 3, `${p.records(index).length} of ${kind}`);
      for (const record of p.records(index)) {
        assert.ok(lowestOn(...grounds[0], record.x, record.z) - record.y < deepest, `${kind} is buried`);
        for (const [x, y, z] of feet.map((foot) => placed(foot, record)).filter((at) => Math.max(Math.abs(at[0]), Math.abs(at[2])) <= 8)) {
          for (const ground of grounds) assert.ok(y - lowestOn(...ground, x, z) < 0.01, `${kind} hovers`);
        }
      }
    }
  });
}

/** An entry of saplings for each density. */
const wood = (densities, keys = {}) => densities.map((density) => table('[trees]',
  { species: 'sapling.toml', lod_preset: 'minimal', variants: 1, spacing: 2.4, density, ...keys })).join('');
const treesOf = (p, index) => p.records(index, p.manifest.tree_scatter);

test('each kind stops at its steepest slope, in the masks too, and nothing is buried', async () => {
  // Level at the least x, and 76 degrees at the greatest.
  const folder = saplingFolder();
  folder.write('bowl.png', greyPng(129, (u) => u * u));
  const degreesAt = ({ x }) => Math.atan((x + 8) / 4) * 180 / Math.PI;
  const body = KINDS.map((kind) => layer(kind, { density: 0.3 })).join('') + layer('grass', { density: 1, max_slope: 20 });
  const p = new Package(patch(body + wood([0.5], { spacing: 1 })), '--heightmap bowl.png --height-range 0,32', { folder });
  const sunk = (record) => (record.x + 8) ** 2 / 8 - record.y;
  for (const [index, steepest] of [50, 60, 45, 50, 40, 45, 40, 35, 20].entries()) {
    const { kind, lods } = p.manifest.prototypes[index];
    const top = Math.max(...(await p.mesh(lods[0].file)).POSITION.map(([, y]) => y));
    const reached = Math.max(...p.records(index).map(degreesAt));
    assert.ok(reached < steepest + 0.5 && reached > (/grass|flower|shrub/.test(kind) ? steepest - 10 : 0), `${kind} reaches ${reached}`);
    for (const r of p.records(index)) assert.ok(sunk(r) < (/moss|litter/.test(kind) ? 1 : 0.5) * top * r.height + 0.01, kind);
  }
  assert.ok(treesOf(p).length > 5 && treesOf(p).every((r) => degreesAt(r) < 40.5 && sunk(r) < 0.3 && sunk(r) > -0.01));
  const { at } = p.image('maps/grass_density.png');
  assert.deepEqual([at(10, 64) > 0.29, at(42, 64)], [true, 0]);
});

test('a crowded mix keeps the ratio of its densities, whatever their order', () => {
  const folder = saplingFolder();
  for (const [seed, densities] of [[1, [0.04, 0.04]], [2, [0.04, 0.04]], [3, [0.03, 0.03, 0.03]], [4, [0.02, 0.04]]]) {
    const p = new Package(patch(wood(densities), { tile: { size: 120, seed } }), '--no-prototypes --scatter-chunk-size 60', { folder });
    const kept = densities.map((density, index) => treesOf(p, index).length / density);
    assert.ok(Math.max(...kept) < 1.1 * Math.min(...kept), `${kept}`);
    assert.ok(leastGap(treesOf(p)) >= 2.4);
  }
  const rocks = new Package(patch(layer('rock', { density: 0.2 }).repeat(2), { tile: { size: 40 } }));
  assert.ok(Math.abs(rocks.records(0).length / rocks.records(1).length - 1) < 0.1);
});

test('tiles built alone hold the mix of one large patch, on slopes too', () => {
  const folder = saplingFolder();
  folder.write('hills.png', greyPng(97, (u, v) => 0.5 + 0.5 * Math.sin(9 * u) * Math.cos(7 * v)));
  const body = wood([0.1, 0.05, 0.1], { spacing: 1.5 }) + layer('rock', { density: 0.2 }).repeat(2) + layer('shrub', { coverage: 0.4 });
  const listed = (size, tiles) => tiles.flatMap(([x, z]) => {
    const p = new Package(patch(body, { tile: { size } }),
      `--no-prototypes --heightmap hills.png --height-range 0,9 --heightmap-extent -24,-24,24,24 --tile ${x},${z}`, { folder });
    // A foot that lies across an edge is sunk by its own tile's ground, and may then be left out.
    const isAcross = (at) => Math.abs(Math.abs(at) - 8) < 0.4;
    return [...p.records(), ...treesOf(p)].map((r) => [r.file.layer_name, r.x + size * x, r.z + size * z])
      .filter(([name, ...at]) => name !== 'rock' || !at.some(isAcross)).map(([name, ...at]) => [name, ...at.map((part) => Math.round(1e4 * part))].join());
  }).sort();
  const large = listed(48, [[0, 0]]);
  assert.ok(large.length > 500);
  assert.deepEqual(listed(16, [1, 0, -1].flatMap((x) => [0, -1, 1].map((z) => [x, z]))), large);
});

test("JSON holds the binary's very numbers, and a chunk's bounds hold its whole instances", async () => {
  const p = new Package(patch(layer('shrub') + layer('log') + layer('weed', { density: 0 })), '--scatter-chunk-size 5');
  const layers = p.json('instances/scatter.json');
  assert.deepEqual(layers.map(({ kind, chunks }) => [kind, chunks.length > 0]), [['shrub', true], ['log', true], ['weed', false]]);
  assert.deepEqual(
    layers.flatMap(({ chunks }) => chunks.flatMap(({ instances }) => instances.map(
      (i) => [...i.position, i.yaw, i.height, i.width, i.phase, i.color_variation].map(Math.fround)))),
    p.records().map((r) => Object.values(r).slice(0, 8)));
  const meshes = await Promise.all(p.manifest.prototypes.map(({ lods }) => p.mesh(lods[0].file)));
  for (const record of p.records()) {
    const { file } = record;
    assert.deepEqual([file.chunk_x, file.chunk_z], [record.x, record.z].map((position) => Math.floor((position + 8) / 5)));
    for (const point of meshes[file.layer_index].POSITION.map((own) => placed(own, record))) {
      assert.ok(point.every((part, axis) => part > file.bounds_min[axis] - 1e-4 && part < file.bounds_max[axis] + 1e-4));
    }
  }
});

test('trees keep their spacing across tiles, and are in keys that older importers do not read', async () => {
  const folder = new Folder();
  folder.write('species/sapling.toml', sapling());
  const trees = [[2, 3], [1, 1.5]].map(([variants, spacing]) => table('[trees]',
    { species: 'species/sapling.toml', lod_preset: 'minimal', variants, spacing, density: 0.1 }));
  const [west, east] = [0, 1].map((x) => new Package(patch(layer('grass', { density: 1 }) + trees.join('') + UNLIMITED),
    `--tile ${x},0`, { folder, name: `tile${x}` }));
  const files = west.manifest.tree_prototypes.map(({ file }) => file);
  assert.deepEqual(files, ['trees/sapling_v0.glb', 'trees/sapling_v1.glb', 'trees/sapling_2_v0.glb']);
  await folder.validate(`tile0/${files[0]}`);
  assert.deepEqual(west.read(files[1]), east.read(files[1]));
  assert.notDeepEqual(west.read(files[0]), west.read(files[1]));

  const all = [west, east].flatMap((p, x) => p.records(undefined, p.manifest.tree_scatter).map((r) => ({ ...r, x: r.x + 16 * x })));
  assert.ok([0, 1, 2].every((index) => all.filter((r) => r.file.layer_index === index).length > 4));
  for (const a of all) {
    for (const b of all) assert.ok(a === b || apart(a, b) >= (Math.max(a.file.layer_index, b.file.layer_index) < 2 ? 3 : 1.5));
  }
  for (const grass of west.records()) assert.ok(all.every((tree) => apart(tree, grass) > 0.1));
  const { prototypes, scatter, groundcover_layers: layers } = west.manifest;
  assert.doesNotMatch(JSON.stringify([prototypes, scatter, layers, west.json('engines/unity_import.recipe.json')]), /tree|sapling/);
});

test('a tree may be an L-system, built in or from a file, but not an ivy', async () => {
  const folder = new Folder();
  folder.write('fork.txt', fs.readFileSync(new URL('../../presets/lsystem/bush.txt', import.meta.url)));
  folder.write('creeper.toml', fs.readFileSync(new URL('../../presets/ivy/english_ivy.toml', import.meta.url)));
  const trees = ['bamboo', 'fork.txt'].map((species) => table('[trees]', { species, variants: 1, spacing: 1, density: 0.1 }));
  const p = new Package(patch(trees.join('')), '--scene scene.glb', { folder });
  const files = p.manifest.tree_prototypes.map(({ file }) => file);
  assert.deepEqual(files, ['trees/bamboo_v0.glb', 'trees/rose_bush_v0.glb']);
  for (const file of [...files.map((name) => `out/${name}`), 'scene.glb']) await folder.validate(file);
  const records = p.records(undefined, p.manifest.tree_scatter);
  assert.ok([0, 1].every((index) => records.filter((r) => r.file.layer_index === index).length > 4));
  assert.equal(folder.json('validate-nature -i out').valid, true);
  assert.match(folder.error('nature -p patch.toml -o other --set trees[0].species=creeper.toml', 3).message, /"creeper.toml": this plant needs a host/);
});
