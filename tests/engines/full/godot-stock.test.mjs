// Default files, dropped into a real Godot with no plugin.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Folder } from '../../e2e/support.mjs';
import { Project, around } from '../godot/project.mjs';
import { assertBetween, coverageOf, drawnIn, isGreen, share } from '../support.mjs';

const WINDOW = [1152, 648]; // a new project's; automatic levels are chosen by pixels
const DISTANCES = [1, 2, 8]; // heights
const COMMANDS = { species: 'generate -s', lsystem: 'lsystem -g', ivy: 'ivy --host box -s' };

const plants = {
  ...Object.fromEntries(new Folder().json('presets').presets.filter(({ kind }) => kind in COMMANDS)
    .map(({ kind, name }) => [name, `${COMMANDS[kind]} ${name}`])),
  winter_oak: 'generate -s oak --state winter',
  mobile_birch: 'generate -s birch --lod-preset mobile',
  ultra_birch: 'generate -s birch --lod-preset ultra',
  polygon_maple: 'generate -s maple --set leaves.geometry=polygon',
  impostor_oak: 'generate -s oak --lod-preset high_quality --lod 3',
};
const TREES = ['oak', 'birch', 'spruce', 'pine', 'maple', 'willow', 'cherry', 'mobile_birch', 'ultra_birch'];
const project = new Project({ plugin: false });
const files = Object.fromEntries(Object.keys(plants).map((name) => [name, `${name}.glb`]));
let report;

before(() => {
  for (const [name, command] of Object.entries(plants)) project.run(`${command} --seed ${process.env.SEED ?? 1} -o ${name}.glb`);
  project.run('nature -p meadow --set patch.size=6 -o meadow');
  const { prototypes } = JSON.parse(project.read('meadow/midori_nature.json'));
  for (const { name, lods } of prototypes) files[`cover ${name}`] = `meadow/${lods[0].file}`;
  project.import();

  report = project.survey({
    ...Object.fromEntries(Object.entries(files).map(([name, file]) => [name, {
      file,
      shots: DISTANCES.flatMap((distance) => [0, 1].map((pixels) =>
        ({ name: `${name} ${distance} ${pixels}`, size: WINDOW, unlit: true, lod_pixels: pixels, ...around(project, file, distance) }))),
    }])),
    ground: { file: 'meadow/preview_tile.glb', shots: [{ name: 'ground', size: [64, 64], eye: [0, 3, 0.01], target: [0, 0, 0] }] },
  });
});

test("every kind of plant keeps nine tenths of its cover under Godot's automatic levels", (t) => {
  const kept = Object.keys(files).flatMap((name) => DISTANCES.map((distance) => {
    const [whole, simplified] = [0, 1].map((pixels) => coverageOf(project.picturePath(`${name} ${distance} ${pixels}`)));
    assert.ok(whole > 20, `${name} is not drawn`);
    return { name, distance, ratio: simplified / whole };
  })).sort((a, b) => a.ratio - b.ratio);
  t.diagnostic(`least: ${kept.slice(0, 6).map(({ name, distance, ratio }) => `${name} from ${distance}: ${ratio.toFixed(3)}`).join(', ')}`);
  assert.deepEqual(kept.filter(({ ratio }) => ratio < 0.9), []);
});

test('from four times as far, a tree in leaf still covers as much for its size', (t) => {
  const kept = TREES.map((name) => [name, 16 * coverageOf(project.picturePath(`${name} 8 1`)) / coverageOf(project.picturePath(`${name} 2 1`))]);
  t.diagnostic(kept.map(([name, ratio]) => `${name} ${ratio.toFixed(2)}`).join(', '));
  assert.deepEqual(kept.filter(([, ratio]) => ratio < 0.7 || ratio > 1.25), []);
});

test('a file shows its finest level alone, with every triangle, and with mipmaps', () => {
  for (const name of Object.keys(plants)) {
    const { meshes, accessors, nodes, scenes } = project.document(files[name]);
    const triangles = scenes[0].nodes.flatMap((node) => meshes[nodes[node].mesh].primitives)
      .reduce((sum, { indices }) => sum + accessors[indices].count / 3, 0);
    assert.equal(report[name].triangles.at(-2), triangles, name);
    const maps = report[name].meshes.flatMap((mesh) => mesh.materials).flatMap((material) => Object.values(material.maps));
    assert.ok(maps.length > 0 && maps.every(({ mipmaps }) => mipmaps), name);
  }
});

test("the oak is green in Forward+, which is a new project's renderer", (t) => {
  const shot = { name: 'oak forward', size: WINDOW, unlit: true, shadows: 0, ...around(project, 'oak.glb', 2) };
  project.survey({ oak: { file: 'oak.glb', brief: true, shots: [shot] } }, { renderer: 'forward_plus' });
  const green = share(drawnIn(project.picturePath('oak forward')), isGreen);
  t.diagnostic(green.toFixed(2));
  assertBetween(green, 0.7, 1);
});

// Its stock material multiplies the vertex colours in sRGB, which doubles the hues' spread about their mean.
test('the oak is as green on the whole in Compatibility, and the ground fills its tile', () => {
  const pixels = drawnIn(project.picturePath('oak 2 1')), leaves = pixels.filter(({ r, g, b }) => g > r && g > 1.1 * b);
  assertBetween(leaves.length / pixels.length, 0.8, 1);
  assert.ok(isGreen(Object.fromEntries(['r', 'g', 'b'].map((key) => [key, leaves.reduce((sum, pixel) => sum + pixel[key], 0)]))));
  assert.equal(coverageOf(project.picturePath('ground')), 64 * 64);
});
