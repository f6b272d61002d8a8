// The maps of a material, in the files of each target.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Folder } from './support.mjs';

const TRANSMISSION = 'KHR_materials_diffuse_transmission';
const SMALL = '--seed 1 --set textures.resolution=128 --set textures.leaf_resolution=256';

const widthOf = (png) => png.readUInt32BE(16);

test('materials have occlusion and roughness, and foliage is optionally translucent', () => {
  const folder = new Folder();
  folder.run(`generate -s birch ${SMALL} --lod-preset high_quality -o a.gltf`);
  const gltf = JSON.parse(folder.read('a.gltf'));
  const nameOf = (slot) => slot && gltf.textures[slot.index].name;
  assert.deepEqual(gltf.materials.map((m) => [
    nameOf(m.occlusionTexture),
    nameOf(m.pbrMetallicRoughness.metallicRoughnessTexture),
    nameOf(m.extensions[TRANSMISSION]?.diffuseTransmissionColorTexture),
  ]), [
    ['bark_orm', 'bark_orm', undefined],
    ['leaf_orm', 'leaf_orm', 'leaf_translucency'],
    ['impostor_lod3_orm', 'impostor_lod3_orm', 'impostor_lod3_translucency'],
  ]);
  assert.ok(gltf.extensionsUsed.includes(TRANSMISSION));
  assert.equal(gltf.extensionsRequired, undefined);
  assert.ok(!gltf.images.some(({ name }) => name === 'bark_height'));
});

test('separate maps include the height, and only Unity gets mask maps', () => {
  for (const target of ['unity', 'godot']) {
    const folder = new Folder();
    folder.run(`generate -s birch ${SMALL} --target ${target} -o a.glb`);
    const [bark, leaves] = JSON.parse(folder.read('a.midori.json')).variants[0].materials;
    assert.deepEqual([bark.orm_map, bark.height_map, leaves.translucency_map].map((file) => widthOf(folder.read(file))), [128, 128, 128]);
    assert.equal(bark.orm_map_mask, target === 'unity' ? 'a_textures/a_bark_orm_mask.png' : undefined);
  }
});

test('maps follow the LOD preset, unless their resolution is given', () => {
  const sideWith = (flags) => {
    const folder = new Folder();
    folder.run(`generate -s birch --seed 1 --lod 0 --target godot -o a.glb ${flags}`);
    return widthOf(folder.read('a_textures/a_bark_albedo.png'));
  };
  assert.equal(sideWith(''), 1024);
  assert.equal(sideWith('--lod-preset mobile'), 512);
  assert.equal(sideWith('--set lod.preset=minimal'), 512);
  assert.equal(sideWith('--lod-preset hero_tree'), 2048);
  assert.equal(sideWith('--lod-preset hero_tree --set textures.resolution=64'), 64);
});

test('a second bark has its maps written too', () => {
  const folder = new Folder();
  folder.run('maps -s pine -o out --set textures.resolution=128 --set textures.leaf_resolution=256');
  assert.ok(!folder.read('out/pine_bark_upper_albedo.png').equals(folder.read('out/pine_bark_albedo.png')));
});
