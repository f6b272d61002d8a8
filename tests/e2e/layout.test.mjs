// What importers rely on in a file, as docs/output.md promises it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Logger, NodeIO } from '@gltf-transform/core';
import { PNG } from 'pngjs';
import { Folder, impostorChain, presets, sapling, saplingFolder, sha256 } from './support.mjs';

/** Reads the bytes alone, with no extension supported and no other file within reach. */
async function generate(flags, folder = new Folder()) {
  const [output] = folder.json(`generate ${flags}`).outputs;
  const reader = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR));
  const model = (await reader.readBinary(new Uint8Array(folder.read('tree.glb')))).getRoot();
  return { output, model, document: folder.document('tree.glb') };
}

const withImpostor = (flags = '') =>
  generate(`-s sapling.toml --seed 1 ${flags}`, saplingFolder(impostorChain));

const names = (list) => list.map((item) => item.name);
const primitivesOf = (model) => model.listMeshes().flatMap((mesh) => mesh.listPrimitives());
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
const hashOf = (accessor) => sha256(accessor.getArray());

test('levels are named, chained, and only the finest is in the scene', async () => {
  const folder = new Folder();
  folder.write('a.toml', sapling(' Joshua (Prototype)! '));
  const { document } = await generate('-s a.toml --seed 42', folder);
  const levels = [0, 1, 2].map((level) => `Joshua_Prototype_LOD${level}`);
  assert.deepEqual(names(document.nodes), levels);
  assert.deepEqual(names(document.meshes), levels);
  assert.deepEqual(document.scenes, [{ name: ' Joshua (Prototype)! ', nodes: [0] }]);
  assert.deepEqual(document.nodes[0].extensions.MSFT_lod.ids, [1, 2]);
  assert.ok(document.extensionsUsed.includes('MSFT_lod'));
  assert.equal(document.extensionsRequired, undefined);
  assert.equal(document.asset.generator, 'midori');

  const { midori } = document.extras;
  assert.deepEqual([midori.scientific_name, midori.seed, midori.wind], ['Arbor parva', 42, 'uv']);
  assert.deepEqual(midori.lod_screen_heights, document.nodes[0].extras.MSFT_screencoverage);
  assert.ok(midori.height > 2.5 && midori.height < 6);
});

test('a file claims Pivot Painter only under the layouts that have pivots for it', () => {
  const folder = saplingFolder();
  const claim = { pivot_painter: true, pivot_painter_version: '2.0' };
  for (const [wind, expected] of Object.entries({ uv: {}, color: claim, 'pivot-painter': claim })) {
    folder.run(`generate -s sapling.toml --seed 1 --no-textures --wind ${wind} -o ${wind}.glb`);
    const { midori, ...others } = folder.document(`${wind}.glb`).extras;
    assert.deepEqual([midori.wind, others], [wind, expected]);
  }
});

test('materials keep their slots; bark repeats and atlases clamp', async () => {
  const { model, document } = await withImpostor();
  assert.deepEqual(names(document.materials).slice(0, 2), ['bark', 'leaves']);
  const [bark, leaves, ...rest] = model.listMaterials();
  const impostor = rest.find((material) => material.getName() === 'impostor_Sapling_LOD2');
  assert.deepEqual([bark.getAlphaMode(), bark.getDoubleSided()], ['OPAQUE', false]);
  assert.equal(bark.getNormalTexture().getName(), 'bark_normal');
  assert.equal(bark.getBaseColorTextureInfo().getWrapS(), 10497);
  assert.equal(leaves.getAlphaMode(), 'MASK');
  assert.equal(impostor.getBaseColorTexture().getName(), 'impostor_lod2');
  assert.equal(impostor.getBaseColorTextureInfo().getWrapT(), 33071);
  for (const sampler of document.samplers) assert.equal(sampler.minFilter, 9987);
  for (const material of model.listMaterials()) assert.equal(material.getMetallicFactor(), 0);
});

for (const name of presets) {
  test(`${name}: a reader without extensions finds all that was reported`, async () => {
    const { output, model } = await generate(`-s ${name} --seed 3`);
    assert.equal(model.listMeshes().length, output.lods.length);
    model.listMeshes().forEach((mesh, i) => {
      const lod = output.lods[i];
      const triangles = (primitive) => primitive.getIndices().getCount() / 3;
      const primitives = mesh.listPrimitives();
      assert.equal(sum(primitives, triangles), lod.triangles);
      assert.equal(sum(primitives, (p) => p.getAttribute('POSITION').getCount()), lod.vertices);
      const foliage = primitives.filter((p) => !p.getMaterial().getName().includes('bark'));
      assert.ok(lod.cards > 0 && sum(foliage, triangles) >= lod.cards);
    });
    for (const primitive of primitivesOf(model)) {
      const texture = primitive.getMaterial().getBaseColorTexture();
      assert.ok(PNG.sync.read(Buffer.from(texture.getImage())).width >= 16);
    }
  });
}

test('one level keeps its name, slots 0 and 1, and only the images that it draws', async () => {
  const all = await withImpostor();
  for (const level of [0, 2]) {
    const { output, model, document } = await withImpostor(`--lod ${level}`);
    assert.deepEqual(output.lods, [all.output.lods[level]]);
    assert.deepEqual(document.nodes, [{ name: `Sapling_LOD${level}`, mesh: 0 }]);
    assert.deepEqual(names(document.materials),
      ['bark', 'leaves', ...(level === 2 ? ['impostor_Sapling_LOD2'] : [])]);
    const drawn = new Set(primitivesOf(model).map((p) => p.getMaterial())
      .flatMap((m) => [m.getBaseColorTexture(), m.getNormalTexture(), m.getOcclusionTexture()]).filter(Boolean));
    const translucent = document.materials.filter((m) => m.extensions.KHR_materials_diffuse_transmission?.diffuseTransmissionColorTexture);
    assert.equal(document.images.length, drawn.size + translucent.length);
    assert.deepEqual(primitivesOf(model).map((p) => hashOf(p.getAttribute('POSITION'))),
      all.model.listMeshes()[level].listPrimitives().map((p) => hashOf(p.getAttribute('POSITION'))));
  }
});

test('--no-textures has the same geometry and no image', async () => {
  const geometry = ({ model }) => primitivesOf(model).map((p) => [
    hashOf(p.getIndices()),
    ...['POSITION', 'NORMAL', 'TANGENT', 'TEXCOORD_0'].map((name) => hashOf(p.getAttribute(name))),
  ]);
  const plain = await withImpostor('--no-textures');
  assert.deepEqual(geometry(plain), geometry(await withImpostor('--textures')));
  assert.equal(plain.document.images, undefined);
  const [red, green] = plain.model.listMaterials()[1].getBaseColorFactor();
  assert.ok(green > red);
});

function* verticesOf(model) {
  for (const primitive of model.listMeshes()[0].listPrimitives()) {
    for (let i = 0; i < primitive.getAttribute('POSITION').getCount(); i++) {
      const read = (name) => primitive.getAttribute(name)?.getElement(i, []);
      yield { read, material: primitive.getMaterial().getName() };
    }
  }
}

test('by default wind is in UV sets, the foot is rigid, and colours hide nothing', async () => {
  const { model } = await generate('-s oak --seed 1 --no-textures');
  for (const { read } of verticesOf(model)) {
    const [depth, phase] = read('TEXCOORD_1');
    const stiffness = read('TEXCOORD_3')[1];
    assert.ok([depth, phase, stiffness].every((value) => value >= 0 && value <= 1));
    assert.equal(read('COLOR_0')[3], 1);
    if (read('POSITION')[1] <= 0) assert.equal(stiffness, 1);
  }
});

test("under --wind color, the extras' bounds turn a leaf's colour into its root", async () => {
  const { model, document } = await generate('-s oak --seed 1 --no-textures --wind color');
  const { wind, height, pivot_min: low, pivot_max: high } = document.extras.midori;
  assert.equal(wind, 'color');
  for (const { read, material } of verticesOf(model)) {
    const color = read('COLOR_0');
    assert.equal(read('TEXCOORD_2'), undefined);
    assert.ok(color.every((value) => value >= 0 && value <= 1));
    if (material !== 'leaves') continue;
    const offset = read('POSITION')
      .map((metres, axis) => metres - (low[axis] + color[axis] * (high[axis] - low[axis])));
    assert.ok(Math.hypot(...offset) < height / 4);
  }
});
