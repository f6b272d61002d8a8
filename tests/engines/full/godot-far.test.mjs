// Far trees in a real Godot: impostors against the finest level, fades, and a forest's cost.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { layer, patch, table } from '../../e2e/nature-support.mjs';
import { sapling } from '../../e2e/support.mjs';
import { Project } from '../godot/project.mjs';
import { assertBetween, coverageOf, drawnIn, pixelsOf, recordsOf } from '../support.mjs';

const RENDERERS = ['forward_plus', 'gl_compatibility'];
const PLANTS = { oak: 'oak', spruce: 'spruce', palm: 'palm', lowpoly: 'maple --style lowpoly', dead: 'oak --set condition=dead', saguaro: 'saguaro', willow: 'willow' };
const SUNS = { behind: [0.2, 0.7, 1], beside: [1, 0.8, 0], ahead: [0.2, 0.6, -1] };
const DIRECTIONS = 16;
const VARIANTS = 4;
const GOLDEN_ANGLE = 2.39996;

const project = new Project({ plugin: true });
const picture = (...words) => project.picturePath(words.join(' '));
const impostorOf = (name) => project.document(`${name}.glb`).extras.midori.impostor;

before(() => {
  for (const [name, plant] of Object.entries(PLANTS)) project.run(`generate -s ${plant} --seed 1 --impostor --target godot -o ${name}.glb`);
  project.run('generate -s oak --seed 1 --impostor-size 256 --set textures.resolution=256 -o embedded.glb');
  project.write('sapling.toml', sapling());
  project.write('wood.toml', patch(table('[trees]', { species: 'sapling.toml', variants: VARIANTS, density: 0.05, spacing: 2 }), { tile: { size: 200, edge_fade: 0 }, side: 64 }));
  project.run('nature -p wood.toml --target godot --impostor-size 512 -o wood');
  const cover = layer('grass', { density: 0.06 }) + layer('rock', { density: 0.2 });
  project.write('field.toml', patch(cover, { tile: { size: 6, edge_fade: 0 }, soil: { mound_height: 0 }, side: 64 }));
  project.run('nature -p field.toml --target godot --no-preview -o field');
  project.write('hills.toml', patch(layer('rock', { density: 0.001 }), { tile: { size: 400 }, soil: { mound_scale: 0.005, mound_height: 60, relief_strength: 0 } }));
  project.run('nature -p hills.toml --target godot --map-resolution 257 --preview-resolution 257 -o hills');
  project.import();
});

/** The sphere is about as large as where the impostor takes over on a screen of 1080 rows. */
function viewOf(name, elevation, azimuth) {
  const { center, radius } = impostorOf(name);
  const way = [Math.cos(elevation) * Math.sin(azimuth), Math.sin(elevation), Math.cos(elevation) * Math.cos(azimuth)];
  return { size: [200, 200], fov: 20, target: center, eye: way.map((part, axis) => center[axis] + 7 * radius * part) };
}

/** In linear light. */
function meanColor(file) {
  const pixels = drawnIn(file);
  return ['r', 'g', 'b'].map((channel) => pixels.reduce((sum, pixel) => sum + ((pixel[channel] / 255 + 0.055) / 1.055) ** 2.4, 0) / pixels.length);
}

function colorShift(file, finest) {
  const [color, wanted] = [file, finest].map(meanColor);
  return Math.hypot(...color.map((value, i) => value - wanted[i])) / Math.hypot(...wanted);
}

for (const renderer of RENDERERS) {
  test(`${renderer}: from the horizon to overhead, an impostor has the finest level's area and colour`, (t) => {
    const directions = Array.from({ length: DIRECTIONS }, (_, i) => [1.56 * i / (DIRECTIONS - 1), GOLDEN_ANGLE * i]);
    project.survey(Object.fromEntries(Object.keys(PLANTS).map((name) => [name, {
      file: `${name}.glb`,
      shots: directions.flatMap((direction, i) =>
        ['LOD0', 'Impostor'].map((only) => ({ name: `${name} ${i} ${only}`, only, unlit: true, shadows: 0, ...viewOf(name, ...direction) }))),
    }])), { renderer });
    for (const name of Object.keys(PLANTS)) {
      const pairs = directions.map((_, i) => [picture(name, i, 'Impostor'), picture(name, i, 'LOD0')]);
      const areas = pairs.map(([far, finest]) => coverageOf(far) / coverageOf(finest));
      const shift = Math.max(...pairs.map((pair) => colorShift(...pair)));
      t.diagnostic(`${name}: area ${Math.min(...areas).toFixed(2)} to ${Math.max(...areas).toFixed(2)}, colour ${shift.toFixed(3)}`);
      for (const area of areas) assertBetween(area, 0.9, 1.1, `${name}'s area`);
      assertBetween(shift, 0, 0.08, `${name}'s colour`);
    }
  });

  test(`${renderer}: in the sun an impostor is as light as the finest level`, (t) => {
    const names = ['oak', 'spruce'];
    const lights = Object.keys(SUNS).flatMap((sun) => [0, 200].map((shadows) => [sun, shadows]));
    project.survey(Object.fromEntries(names.map((name) => [name, {
      file: `${name}.glb`,
      shots: lights.flatMap(([sun, shadows]) => ['LOD0', 'Impostor'].map((only) =>
        ({ name: `${name} ${sun} ${shadows} ${only}`, only, sun: SUNS[sun], shadows, ...viewOf(name, 0.2, 0), size: [128, 128] }))),
    }])), { renderer });
    for (const name of names) {
      const ratios = lights.map((light) => ['Impostor', 'LOD0'].map((only) => Math.hypot(...meanColor(picture(name, ...light, only)))))
        .map(([far, finest]) => far / finest);
      t.diagnostic(`${name}: ${ratios.map((ratio) => ratio.toFixed(2)).join(' ')}`);
      for (const ratio of ratios) assertBetween(ratio, 0.9, 1.1, name);
    }
  });

  test(`${renderer}: ground cover passes from one level to the next by small steps, and is gone at its end`, () => {
    const { lod0_max_distance: first, cull_end: last } = JSON.parse(project.read('field/midori_nature.json')).console;
    // From straight above and through a lens that follows, so that only the levels change.
    const heights = [...[0.84, 0.88, 0.92, 0.96, 1].map((part) => part * first), last];
    const shots = heights.map((height, i) => ({
      name: `field ${i}`, size: [128, 128], unlit: true, shadows: 0, eye: [0, height, 0.01], target: [0, 0, 0], fov: 360 / Math.PI * Math.atan(1.5 / height),
    }));
    project.survey({ field: { file: 'field/midori_nature.json', brief: true, shots } }, { renderer });
    const changes = (i, j) => {
      const others = pixelsOf(picture('field', j));
      return pixelsOf(picture('field', i)).filter(({ a }, at) => a !== others[at].a).length;
    };
    assert.ok(changes(0, 4) > 200, `the levels differ in ${changes(0, 4)} pixels`);
    for (let i = 0; i < 4; i++) assertBetween(changes(i, i + 1) / changes(0, 4), 0.05, 0.5, `step ${i}`);
    assert.equal(coverageOf(picture('field', 5)), 0);
  });

  test(`${renderer}: an impostor casts the tree's shadow`, () => {
    const view = { size: [200, 200], fov: 50, eye: [-8, 45, -12], target: [-8, 0, -12.1], floor: 200 };
    project.survey({ oak: { file: 'oak.glb', shots: ['LOD0', 'Impostor'].map((only) => ({ name: `shadow ${only}`, only, ...view })) } }, { renderer });
    const [finest, far] = ['LOD0', 'Impostor'].map((only) => {
      const floor = pixelsOf(picture('shadow', only)).filter(({ g, b }) => b > g);
      const sunlit = Math.max(...floor.map(({ r }) => r));
      return floor.reduce((sum, { r }) => sum + 1 - r / sunlit, 0);
    });
    assert.ok(finest > 500, `the shadow is ${finest} pixels`);
    assertBetween(far / finest, 0.85, 1.15);
  });

  test(`${renderer}: across each switch two levels share the tree, and it keeps its area`, () => {
    const { meshes } = project.survey({ oak: { file: 'oak.glb' } }, { renderer }).oak;
    assert.deepEqual(meshes.map(({ name }) => name), ['Oak_LOD0', 'Oak_LOD1', 'Oak_LOD2', 'Oak_Impostor']);
    const target = [0, impostorOf('oak').center[1], 0];
    const shots = meshes.slice(1).flatMap(({ range: [begin] }, i) => [begin - 0.1, (begin + meshes[i].range[1]) / 2, meshes[i].range[1] + 0.1]
      .map((away, step) => ({ name: `fade ${i} ${step}`, size: [200, 200], target, eye: [0, target[1], away], fov: 360 / Math.PI * Math.atan(12 / away) })));
    const { triangles } = project.survey({ oak: { file: 'oak.glb', shots } }, { renderer }).oak;
    for (let i = 0; i < 3; i++) {
      const [finer, both, coarser] = triangles.slice(3 * i);
      const areas = [0, 1, 2].map((step) => coverageOf(picture('fade', i, step)));
      assert.equal(both, finer + coarser);
      assertBetween(2 * areas[1] / (areas[0] + areas[2]), 0.96, 1.04, `switch ${i}`);
    }
  });
}

test('a file with embedded maps has its impostor too', () => {
  const shots = [{ name: 'embedded', ...viewOf('embedded', 0.3, 1), eye: [0, 0, 900], fov: 2 }];
  const { triangles, meshes } = project.survey({ oak: { file: 'embedded.glb', shots } }).oak;
  assert.deepEqual([triangles, meshes.at(-1).materials[0].maps.albedo_map.mipmaps], [[2], true]);
  assertBetween(coverageOf(picture('embedded')) / 200 ** 2, 0.05, 0.3);
});

test("a package's trees each have their own level, and far away they are all one draw", () => {
  const shots = [{ eye: [0, 2, 0], target: [9, 2, 9] }, { eye: [0, 400, 1], target: [0, 0, 0] }].map((view, i) => ({ name: `wood ${i}`, size: [96, 96], ...view }));
  const { meshes, costs: [inside, above] } = project.survey({ wood: { file: 'wood/midori_nature.json', shots } }).wood;
  const trees = recordsOf(project, 'wood').length;
  const [far, near] = [true, false].map((isFar) => meshes.filter(({ materials }) => (materials[0].shader === 'impostors') === isFar));
  assert.deepEqual(far.map(({ instances }) => instances.length), [trees]);

  // The camera stood at the origin. Each variant's levels follow one another, finest first.
  const levels = near.filter(({ materials }) => materials[0].shader === 'bark');
  const [finest, next] = [0, 1].map((level) => levels.filter((_, i) => i % (levels.length / VARIANTS) === level)
    .flatMap(({ instances }) => instances.map(([x, , z]) => Math.hypot(x, z))));
  assert.ok(finest.length > 0 && Math.max(...finest) < Math.max(...next) && Math.min(...finest) < Math.min(...next), `${finest} and ${next}`);
  assert.ok(near.flatMap(({ instances }) => instances).length < trees / 2);
  assert.ok(inside.primitives > above.primitives);
  assert.equal(above.draws, 2, 'the ground, and the trees');
  assertBetween(above.primitives - 2 * trees, 0, 10_000, "the ground's triangles");
});

test('a large ground is drawn in pieces that meet, and the far ones are simplified', () => {
  const shots = [{ name: 'hills', size: [128, 128], unlit: true, shadows: 0, fov: 10, eye: [0, 2000, 0.1], target: [0, 0, 0] }];
  const { meshes, bodies, triangles } = project.survey({ hills: { file: 'hills/midori_nature.json', shots } }).hills;
  assert.deepEqual([meshes.filter(({ materials }) => materials[0].shader === 'ground').length, bodies], [9, 1]);
  assert.equal(coverageOf(picture('hills')), 128 ** 2);
  assertBetween(triangles[0] / (2 * 256 ** 2), 0.001, 0.2);
});
