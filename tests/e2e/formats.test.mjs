// FBX, USD and OBJ: which files are written, their containers, and the care for users' files.
// `make test-formats` reads them with Autodesk's SDK, OpenUSD, Blender and Godot.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { unzipSync } from 'fflate';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { USDLoader } from 'three/addons/loaders/USDLoader.js';
import { Folder, impostorChain, root, sapling, saplingFolder } from './support.mjs';

const FORMATS = ['fbx', 'usda', 'usdz', 'obj'];
const GROW = 'generate -s sapling.toml --seed 1';
const atTop = (folder, under) => folder.list(under).map((name) => name.slice(under.length + 1)).filter((name) => !/\/./.test(name));

function meshesIn(folder, file) {
  const bytes = folder.read(file);
  const Loader = { fbx: FBXLoader, usdz: USDLoader }[file.split('.').at(-1)];
  const scene = Loader ? new Loader().parse(new Uint8Array(bytes).buffer, '') : new OBJLoader().parse(`${bytes}`);
  const meshes = [];
  scene.traverse((node) => node.isMesh && meshes.push(node));
  return meshes;
}

test("three.js finds the GLB's triangles in an FBX and an OBJ", async () => {
  const folder = saplingFolder(impostorChain);
  for (const format of ['glb', 'fbx', 'obj']) folder.run(`${GROW} --no-textures -o a.${format}`);
  folder.run(`${GROW} --no-textures --lod all -o all.fbx`);
  const levels = (await folder.model('a.glb')).listMeshes();
  for (const [file, unit, wanted] of [['all.fbx', 100, levels], ['a.fbx', 100, levels.slice(0, 1)], ['a.obj', 1, levels.slice(0, 1)]]) {
    const meshes = meshesIn(folder, file);
    assert.deepEqual(meshes.map(({ name }) => name), wanted.map((mesh) => mesh.getName()));
    meshes.forEach(({ geometry, material }, level) => {
      const primitives = wanted[level].listPrimitives();
      assert.deepEqual([material].flat().map(({ name }) => name), primitives.map((one) => one.getMaterial().getName()));
      const corners = primitives.flatMap((one) => [...one.getIndices().getArray()].flatMap((i) => one.getAttribute('POSITION').getElement(i, [])));
      const found = geometry.attributes.position.array;
      assert.equal(found.length, corners.length);
      assert.ok(corners.every((value, i) => Math.abs(found[i] / unit - value) < 2e-6));
    });
  }
});

test("three.js finds the finest level alone in a default USD, with each material's triangles and colour", async () => {
  const folder = saplingFolder(impostorChain);
  for (const format of ['glb', 'usdz']) folder.run(`${GROW} --no-textures -o a.${format}`);
  const wanted = (await folder.model('a.glb')).listMeshes()[0].listPrimitives();
  const [{ name, geometry, material }, ...others] = meshesIn(folder, 'a.usdz');
  assert.deepEqual([name, others], ['Sapling_LOD0', []]);
  assert.deepEqual(geometry.groups.map(({ count }) => count), wanted.map((one) => one.getIndices().getCount()));
  assert.deepEqual(material.map(({ color }) => color.g > color.r), [false, true], 'brown bark and green leaves');
});

test("a .usdz is a plain zip of the layer and the GLB's images, each at a multiple of 64 bytes", async () => {
  const folder = saplingFolder();
  for (const format of ['glb', 'usdz']) folder.run(`${GROW} --lod all -o a.${format}`);
  const bytes = folder.read('a.usdz'), [[first, layer], ...images] = Object.entries(unzipSync(bytes));
  assert.equal(first, 'scene.usda');
  for (const data of [layer, ...images.map(([, png]) => png)]) assert.equal(bytes.indexOf(data) % 64, 0);
  assert.deepEqual(images.map(([, png]) => Buffer.from(png)), (await folder.model('a.glb')).listTextures().map((map) => Buffer.from(map.getImage())));
  assert.deepEqual(new Set([...`${Buffer.from(layer)}`.matchAll(/@\.\/(.*)@/g)].map(([, path]) => path)), new Set(images.map(([path]) => path)));
});

test('each target gets the levels, colliders and files that it can use', () => {
  const folder = saplingFolder(impostorChain);
  const levels = ['Sapling_LOD0', 'Sapling_LOD1', 'Sapling_LOD2'];
  for (const [target, meshes] of Object.entries({
    generic: [levels[0]], unity: levels, unreal: [...levels, 'UCX_Sapling_LOD0_00'],
    godot: [levels[0], 'Sapling_Trunk0-convcolonly'], blender: [levels[0]], web: [levels[0]],
  })) {
    folder.run(`${GROW} --no-textures --wind uv --target ${target} -o ${target}/a.fbx`);
    assert.deepEqual(meshesIn(folder, `${target}/a.fbx`).map(({ name }) => name), meshes);
    assert.deepEqual(atTop(folder, target), ['a.fbx', ...(target === 'generic' ? [] : ['a.midori.json'])]);
  }
  folder.run(`${GROW} --lod all --target unity -o all/a.obj`);
  assert.deepEqual(JSON.parse(folder.read('all/a.midori.json')).variants[0].levels.map(({ file }) => file), ['a_LOD0.obj', 'a_LOD1.obj', 'a_LOD2.obj']);
  folder.run(`${GROW} --target unreal -o flipped/a.obj`);
  assert.match(`${folder.read('flipped/a.mtl')}`, /^norm a_textures\/a_bark_normal_yminus\.png$/m);
  assert.match(folder.error(`${GROW} --target web --compress meshopt -o a.fbx`, 2).message, /--compress is only for glTF/);
});

test('every file that a model names is written: of variants, of an impostor and of a patch', () => {
  const folder = saplingFolder(impostorChain);
  const patch = `nature -p ${root}/tests/fuzz/inputs/patch/good-small.toml --set soil.texture_resolution=32 --scene`;
  for (const [command, file] of [[`${GROW} -n 2 --lod all -o a.usd`, 'a_1.usd'], [`${GROW} -n 2 -o b.obj`, 'b_1.mtl'],
    [`${GROW} --impostor-size 128 -o c.fbx`, 'c.fbx'], [`${patch} d.usda`, 'd.usda'], [`${patch} d.obj`, 'd.mtl']]) {
    folder.run(command);
    const paths = folder.read(file).toString('latin1').match(/\w+_textures\/\w+\.png/g);
    assert.ok(paths.length >= 2 && paths.every((path) => folder.read(path).length), file);
  }
  assert.equal(`${folder.read('d.usda')}`.match(/def PointInstancer/g).length, 2);
});

for (const format of FORMATS) {
  test(`our own .${format} is replaced even without its record, but not once it is edited`, () => {
    const folder = saplingFolder(), file = `a.${format}`;
    const forget = () => fs.rmSync(folder.path('.midori_written'), { recursive: true });
    folder.run(`${GROW} -o ${file}`);
    forget();
    folder.run(`generate -s sapling.toml --seed 2 --no-textures -o ${file}`);
    forget();
    const edited = folder.read(file);
    edited[edited.length >> 1] ^= 1;
    folder.write(file, edited);
    const before = folder.snapshot();
    folder.error(`${GROW} -o ${file}`, 4);
    assert.deepEqual(folder.snapshot(), before);
  });
}

test('a model in another format stays, and so do the maps that it uses', () => {
  const folder = saplingFolder(impostorChain);
  for (const format of ['glb', ...FORMATS]) folder.run(`${GROW} --target unity -o a.${format}`);
  const before = folder.snapshot();
  assert.ok(['glb', ...FORMATS].every((format) => `a.${format}` in before));
  assert.match(folder.error('generate -s sapling.toml --seed 2 --lod all -o a.usda', 4).message, /"a\.(glb|fbx)" points at "a_textures\/a_impostor/);
  assert.deepEqual(folder.snapshot(), before);
});

test("a new set removes the earlier one's models, with their materials", () => {
  const folder = saplingFolder(impostorChain);
  folder.run(`${GROW} --target unity --lod all -o out/a.obj`);
  folder.run(`${GROW} --target unity -o out/a.obj`);
  assert.deepEqual(atTop(folder, 'out'), ['a.midori.json', 'a.mtl', 'a.obj', 'a_textures/']);
});

test("a user's text stays text", () => {
  const folder = new Folder();
  folder.write('sapling.toml', sapling('3 "É"\\\nv 9 9 9'));
  for (const file of ['a@b.usda', 'a.obj']) folder.run(`${GROW} -o ${file}`);
  const layer = `${folder.read('a@b.usda')}`;
  assert.ok(layer.includes('def Xform "_3_u00C9_v_9_9_9"') && layer.includes(String.raw`displayName = "3 \"É\"\\\012v 9 9 9"`));
  assert.ok(layer.includes('@@@./a@b_textures/a@b_bark_albedo.png@@@'));
  assert.deepEqual(meshesIn(folder, 'a.obj').map(({ name }) => name), ['3_É_v_9_9_9_LOD0']);
  for (const file of ['a\nb.obj', 'a\nb.usda']) assert.match(folder.error([...GROW.split(' '), '-o', file], 2).message, /control characters/);
});

test('only a format that is one file can go down a pipe', () => {
  const folder = saplingFolder();
  folder.run(`${GROW} -o a.usdz`);
  assert.equal(folder.shell(`"$0" ${GROW} -q --format usdz -o /dev/stdout | cmp - a.usdz`).status, 0);
  assert.match(folder.shell(`"$0" ${GROW} --format usda -o /dev/stdout | cat`).stderr, /only one GLB, FBX or USDZ/);
});
