// FBX and OBJ through Blender's own importers. It has two for FBX, and a file in old/ gets the earlier.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { Folder, root } from '../e2e/support.mjs';
import { engines, tool } from '../engines/support.mjs';
import { CASES, assertSameParts, isCollider, isFinest, mapWidthsOf, partsOf, readGlb, uvSets, writeCases } from './support.mjs';

const folder = new Folder();
writeCases(folder, 'fbx', 'obj');
for (const file of ['own/sapling.fbx', 'old/sapling.fbx']) folder.run(`${CASES.sapling} ${file} --target blender`);
const plain = ['plain/sapling.fbx', 'old/plain.fbx'];
for (const file of plain) folder.run(`${CASES.sapling} ${file}`);
folder.write('old/ivy.fbx', folder.read('ivy.fbx'));
const odd = '-é @#.obj';
folder.run([...CASES.sapling.split(' '), `./${odd}`]);

const files = [...Object.keys(CASES).flatMap((name) => [`${name}.fbx`, `${name}.obj`]), 'old/ivy.fbx'];
const settings = new Folder().root;
tool(engines.blender, ['--background', '--factory-startup', '--python-exit-code', '1', '--python', path.join(root, 'tests/formats/read_blender.py'),
  '--', ...[...files, ...plain, 'own/sapling.fbx', 'old/sapling.fbx', odd].map((file) => folder.path(file))],
{ env: { ...process.env, PATH: `/usr/bin:${process.env.PATH}`, BLENDER_USER_SCRIPTS: settings, BLENDER_USER_CONFIG: settings } });
const reportOf = (file) => JSON.parse(folder.read(`${file}.json`));

// Blender keeps normals as two angles from each face's own, and colours as bytes.
const TOLERANCE = 5e-3;

for (const file of files) {
  test(`Blender reads ${file} as its GLB`, async () => {
    const { name, ext } = path.parse(file);
    const [found, model] = [reportOf(file), await readGlb(folder, `${name}.glb`)];
    const wanted = partsOf(model).filter((part) => ext === '.fbx' || isFinest(part));
    // A patch's OBJ has each copy's tint in its colours.
    const keys = ext === '.fbx' ? uvSets(6) : ['TEXCOORD_0', ...(name === 'hill' ? [] : ['COLOR_0'])];
    assertSameParts(found.parts, wanted, keys, TOLERANCE);
    // Blender loses the normal at the sharp tip of a coarse stem, from a GLB too.
    assertSameParts(found.parts.filter(isFinest), wanted.filter(isFinest), ['NORMAL'], TOLERANCE);
    if (name !== 'hill') assert.deepEqual(found.maps, mapWidthsOf(model, wanted));
  });
}

test('--target blender gives the finest level, no collider, and colours as Blender reads them', async () => {
  const wanted = partsOf(await readGlb(folder, 'sapling.glb')).filter(isFinest);
  for (const file of ['own/sapling.fbx', 'old/sapling.fbx']) {
    assertSameParts(reportOf(file).parts, wanted, ['COLOR_0'], TOLERANCE);
    assert.ok(!reportOf(file).parts.some(isCollider));
  }
});

test('a default FBX has the finest level and nothing else', async () => {
  const wanted = partsOf(await readGlb(folder, 'sapling.glb')).filter(isFinest);
  for (const file of plain) {
    assertSameParts(reportOf(file).parts, wanted, ['NORMAL', 'TEXCOORD_0'], TOLERANCE);
    assert.equal(reportOf(file).parts.length, wanted.length);
  }
});

test('an OBJ with signs in its name finds its materials and maps', () => {
  assert.deepEqual(reportOf(odd).maps, reportOf('sapling.obj').maps);
});
