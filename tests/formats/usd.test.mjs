// USD through OpenUSD's own checker and its Python.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Folder, root, sapling, sha256 } from '../e2e/support.mjs';
import { assertNear, tool } from '../engines/support.mjs';
import { CASES, assertSameParts, isCollider, partsOf, readGlb, uvSets, writeCases } from './support.mjs';

const checker = fs.realpathSync(path.join(root, 'build/tools/bin/usdchecker'));
const beside = path.join(path.dirname(checker), 'python3');
const python = fs.existsSync(beside) ? beside : 'python3';

const folder = new Folder();
writeCases(folder, 'usda', 'usdz');

function readUsd(file) {
  tool(python, ['-B', path.join(root, 'tests/formats/read_usd.py'), folder.path(file), folder.path('found.json')]);
  return JSON.parse(folder.read('found.json'));
}

function check(file, ...flags) {
  const { stdout, stderr } = tool(checker, ['--strict', ...flags, folder.path(file)]);
  assert.equal(`${stdout}${stderr}`.trim().split('\n').at(-1).replace(/\W*\[\d+m/g, ''), 'Success!');
}

function describeMaterial(material) {
  const hash = (map) => map && sha256(map.getImage());
  return {
    maps: [material.getBaseColorTexture(), material.getNormalTexture(), material.getOcclusionTexture()].map(hash),
    numbers: [...material.getBaseColorFactor().slice(0, 3), material.getRoughnessFactor(),
      material.getAlphaMode() === 'MASK' ? material.getAlphaCutoff() : 0],
  };
}

for (const name of Object.keys(CASES)) {
  for (const file of [`${name}.usda`, `${name}.usdz`]) {
    test(`${file} passes usdchecker --arkit`, () => check(file, '--arkit'));

    test(`OpenUSD reads ${file} as its GLB`, async () => {
      const [found, model] = [readUsd(file), await readGlb(folder, `${name}.glb`)];
      // An instance's turn is in half floats.
      assertSameParts(found.parts, partsOf(model), ['NORMAL', 'COLOR_0', ...uvSets(6)], name === 'hill' ? 3e-3 : 1e-4);
      assert.deepEqual(found.extras, folder.document(`${name}.glb`).extras ?? null);
      const drawn = model.listMaterials().filter((material) => material.listParents().some(({ propertyType }) => propertyType === 'Primitive'));
      assert.equal(found.materials.length, drawn.length);
      drawn.map(describeMaterial).forEach(({ maps, numbers }, i) => {
        assert.deepEqual(found.materials[i].maps, maps);
        assertNear(found.materials[i].numbers, numbers, 1e-6);
      });
    });
  }
}

test("Unreal's stage opens with the finest level, and its collider is only a guide", () => {
  folder.run(`${CASES.sapling} unreal/sapling.usda --target unreal`);
  check('unreal/sapling.usda');
  const { shown, parts } = readUsd('unreal/sapling.usda');
  assert.deepEqual(shown, ['/Sapling/Sapling/Sapling_LOD0']);
  assert.equal(parts.filter(isCollider).length, 1);
});

test('an ivy on a far host keeps its place', async () => {
  folder.write('site.obj', 'v 500000 0 5400000\nv 500003 0 5400000\nv 500003 3 5400000\nf 1 2 3\n');
  for (const file of ['far.glb', 'far.usdz']) folder.run(`ivy --host site.obj --set host_up=y --set coverage=0.05 --no-textures --seed 1 -o ${file}`);
  const [found, wanted] = [readUsd('far.usdz').parts, partsOf(await readGlb(folder, 'far.glb'))];
  assert.ok(wanted[0].copies[0][14] > 5e6);
  assert.deepEqual(found[0].copies, wanted[0].copies);
  assertNear(found[0].attributes.POSITION.slice(0, 30), [...wanted[0].attributes.POSITION.slice(0, 30)], 1e-6);
});

test('names of any script, and with any signs, stay text', () => {
  const name = '3 "Érables" \\桜\n) def Sphere "x" {}';
  folder.write('odd.toml', sapling(name));
  for (const file of ['é "a" #.usda', '`a`@b@@@c@.usd', 'odd.usdz']) {
    folder.run(['generate', '-s', 'odd.toml', '--wind', 'pivot-painter', '-o', file]);
    const found = readUsd(file);
    assert.deepEqual([found.name, found.extras.midori.species_name], [name, name]);
    assert.equal(found.parts[0].name, '3_Érables_桜_def_Sphere_x_LOD0');
    assert.ok(found.materials.every(({ maps }) => maps[0]));
    check(file);
  }
});
