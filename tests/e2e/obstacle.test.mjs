import assert from 'node:assert/strict';
import test from 'node:test';
import { Folder, sapling } from './support.mjs';

const wall = 'v 0.6 0 -4\nv 0.6 0 4\nv 0.6 5 4\nv 0.6 5 -4\nf 1 2 3 4\n';
const wallInCentimetresWithZUp = 'v 60 400 0\nv 60 -400 0\nv 60 -400 500\nv 60 400 500\nf 1 2 3 4\n';
const grow = 'generate --seed 1 --no-textures -s';

function yard() {
  const folder = new Folder();
  folder.write('art/wall.obj', wall);
  folder.write('plain.toml', sapling());
  folder.write('art/walled.toml', `obstacle = "wall.obj"\n${sapling()}`);
  return folder;
}

/** The largest x in each mesh, by its node's name. */
function reaches(folder, name) {
  const { nodes, meshes, accessors } = folder.document(name);
  const reach = ({ primitives }) => Math.max(...primitives.map(({ attributes }) => accessors[attributes.POSITION].max[0]));
  return Object.fromEntries(nodes.filter(({ mesh }) => mesh !== undefined).map((node) => [node.name, reach(meshes[node.mesh])]));
}

const farthest = (folder, name) => Math.max(...Object.values(reaches(folder, name)));

test('the flag, the key and a file in other units give one tree, on its own side of the wall', () => {
  const folder = yard();
  folder.write('cm.obj', wallInCentimetresWithZUp);
  folder.run(`${grow} plain.toml -o plain.glb`);
  folder.run(`${grow} plain.toml --obstacle art/wall.obj -o flag.glb`);
  folder.run(`${grow} art/walled.toml -o key.glb`);
  folder.run(`${grow} art/walled.toml --obstacle cm.obj --obstacle-units cm --obstacle-up z -o cm.glb`);
  assert.ok(farthest(folder, 'plain.glb') > 0.7 && farthest(folder, 'flag.glb') < 0.6);
  assert.deepEqual(folder.read('key.glb'), folder.read('flag.glb'));
  assert.deepEqual(folder.read('cm.glb'), folder.read('flag.glb'));
});

test('--with-obstacle puts it in its place in a valid file, for a tree and an L-system', async () => {
  const folder = yard();
  const flags = '--obstacle art/wall.obj --with-obstacle --set obstacle_position=[-0.35,0,0] -o a.glb';
  for (const command of ['generate -s plain.toml', 'lsystem -g bush']) {
    folder.run(`${command} --seed 1 ${flags}`);
    await folder.validate('a.glb');
    const { Host: host, ...levels } = reaches(folder, 'a.glb');
    assert.ok(Math.abs(host - 0.25) < 1e-6);
    assert.ok(Math.max(...Object.values(levels)) < 0.25, command);
  }
});

test('--resume grows a tree again when its obstacle has changed', () => {
  const folder = yard();
  const skipped = () => folder.json(`${grow} art/walled.toml -n 2 --resume -o out/a.glb`).skipped;
  assert.deepEqual([skipped(), skipped()], [0, 2]);
  folder.write('art/wall.obj', wall.replaceAll('0.6', '0.7'));
  assert.equal(skipped(), 0);
});

test('a missing file, a buried foot and a patch are refused with their causes', () => {
  const folder = yard();
  folder.write('boxed.toml', `${sapling()}\n[[keep_out]]\nmin = [-1, 0, -1]\nmax = [1, 1, 1]\n`);
  folder.write('patch.toml', '[asset]\nkind = "nature_patch"\nname = "A"\n[patch]\nsize = 8\n[[trees]]\nspecies = "art/walled.toml"\n');
  assert.match(folder.run(`${grow} plain.toml --obstacle gone.obj`, 4).stderr, /cannot read "gone.obj"/);
  assert.match(folder.run(`${grow} plain.toml --obstacle box`, 3).stderr, /obstacle_position: the plant's foot.* is inside/);
  assert.match(folder.run(`${grow} boxed.toml`, 3).stderr, /keep_out\[0\].*holds the plant's foot/);
  assert.match(folder.run('nature -p patch.toml', 3).stderr, /obstacle: a patch stands its trees in many places/);
});
