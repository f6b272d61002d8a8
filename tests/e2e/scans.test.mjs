// An artist's scanned leaves and bark: sheets, opacity, normals, seasons and folders.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { picture, png } from './image-files.mjs';
import { saplingFolder, sha256 } from './support.mjs';

const folder = saplingFolder();
const SPRIGS = '--set leaves.size=0.4 --set textures.leaf_length=0.08 --set textures.leaf_resolution=512 --set textures.leaf_shape=oval';
const [GREEN, CLEAR] = [[0.2, 0.6, 0.1, 1], [0, 0, 0, 0]];
const HUES = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]];

/** An oval on a stalk, in a square of 64. */
const isOnLeaf = (x, y) => Math.hypot((x - 31.5) / 17, (y - 26) / 24) < 1 || (Math.abs(x - 31.5) < 2 && y >= 26 && y < 64 && x >= 0);
const leaf = picture(64, 64, (x, y) => (isOnLeaf(x, y) ? GREEN : CLEAR));
const flat = (...color) => png(picture(8, 8, () => color));
folder.write('leaf.png', png(leaf));

function maps(flags, recipe = 'sapling.toml') {
  folder.run(`maps -s ${recipe} -o out ${flags}`);
  return (map) => PNG.sync.read(folder.read(`out/sapling_${map}.png`));
}
const leafKey = (name) => `--set textures.leaf_albedo_alpha=${name}`;
const atlasOf = (flags, recipe) => maps(flags, recipe)('leaf_atlas');
const solidTexels = ({ data }) => Array.from({ length: data.length / 4 }, (_, i) => data.subarray(4 * i, 4 * i + 4)).filter((texel) => texel[3] > 200);
const meanOf = (image) => [0, 1, 2].map((c) => solidTexels(image).reduce((sum, texel) => sum + texel[c], 0) / solidTexels(image).length);
const notesOf = (flags) => folder.json(`generate -s sapling.toml --seed 1 -o tree.glb ${flags}`).notes.filter((note) => note.startsWith('textures.'));

test('a scanned leaf is set on the sprigs of a painted one, at leaf_length', async () => {
  // Only painted leaves have pictures for modelled sprigs, so the atlases and their boughs are laid out differently.
  const meshOf = async (flags) => {
    folder.run(`generate -s sapling.toml --seed 1 --no-textures -o tree.glb ${SPRIGS} ${flags}`);
    const primitives = (await folder.model('tree.glb')).listMeshes()[0].listPrimitives();
    return primitives.map((primitive) => sha256(primitive.getAttribute('POSITION').getArray())).join();
  };
  assert.equal(await meshOf(leafKey('leaf.png')), await meshOf(''));
  assert.equal(await meshOf(`${leafKey('leaf.png')} --set textures.leaf_card=single`), await meshOf(''));
  assert.notEqual(await meshOf(`${leafKey('leaf.png')} --set textures.leaf_image=sprig`), await meshOf(''));
  const [scanned, painted] = [leafKey('leaf.png'), ''].map((flags) => solidTexels(atlasOf(`${SPRIGS} ${flags}`)).length);
  assert.ok(Math.abs(scanned / painted - 1) < 0.2, `${scanned} texels against ${painted}`);
  assert.deepEqual(notesOf(`${SPRIGS} ${leafKey('leaf.png')}`), []);
});

test('a margin is trimmed, and opacity may be a file of its own', () => {
  folder.write('margin.png', png(picture(200, 150, (x, y) => (isOnLeaf(x - 20, y - 30) ? GREEN : CLEAR))));
  folder.write('color.png', png(picture(64, 64, () => GREEN.slice(0, 3))));
  folder.write('opacity.png', png(picture(128, 128, (x, y) => [Number(isOnLeaf(x >> 1, y >> 1))])));
  for (const layout of [SPRIGS, '--set textures.leaf_card=single']) {
    const wanted = atlasOf(`${layout} ${leafKey('leaf.png')}`).data;
    assert.ok(atlasOf(`${layout} ${leafKey('margin.png')}`).data.equals(wanted));
    assert.ok(atlasOf(`${layout} ${leafKey('color.png')} --set textures.leaf_opacity=opacity.png`).data.equals(wanted));
  }
});

test('every leaf of a sheet is used, each at the size of one', () => {
  folder.write('sheet.png', png(picture(210, 140, (x, y) => (isOnLeaf(x % 70, y % 70) ? [...HUES[Math.floor(x / 70) + 3 * Math.floor(y / 70)], 1] : CLEAR))));
  for (const layout of [SPRIGS, '--set textures.leaf_card=single --set textures.leaf_resolution=512']) {
    const [sheet, one] = ['sheet.png', 'leaf.png'].map((name) => solidTexels(atlasOf(`${layout} ${leafKey(name)}`)));
    assert.equal(sheet.length, one.length);
    for (const hue of HUES) assert.ok(sheet.filter((texel) => hue.every((part, c) => (texel[c] > 100) === Boolean(part))).length > sheet.length / 16, `${hue}`);
  }
});

test('a season recolours a scan, unless it brings its own or leaf_recolor says not to', () => {
  folder.write('seasons.toml', `${folder.read('sapling.toml')}
[states.autumn]
textures.leaf_color = [0.7, 0.3, 0.1]
[states.own]
textures = {leaf_color = [0.7, 0.3, 0.1], leaf_albedo_alpha = "leaf.png"}
`);
  for (const layout of [SPRIGS, '']) {
    const isRed = (flags) => { const [red, green] = meanOf(atlasOf(`${layout} ${flags}`, 'seasons.toml')); return red > green; };
    assert.ok(!isRed(leafKey('leaf.png')));
    assert.ok(isRed(`${leafKey('leaf.png')} --state autumn`));
    assert.ok(!isRed(`${leafKey('leaf.png')} --state autumn --set textures.leaf_recolor=0`));
    assert.ok(!isRed('--state own'));
  }
});

test("a leaf's normals reach the atlas", () => {
  folder.write('right.png', flat(0.75, 0.5, 0.93));
  const redOf = (flags) => meanOf(maps(`--set textures.leaf_card=single ${leafKey('leaf.png')} ${flags}`)('leaf_atlas_normal'))[0];
  assert.ok(redOf('--set textures.leaf_normal=right.png') > redOf('') + 5);
});

test('an image of a whole sprig stays one where the recipe expects leaves, with a note', () => {
  folder.write('sprig.png', png(picture(128, 128, (x, y) => (Math.abs(x - 64) < 2 || (y % 12 < 5 && Math.abs(x - 64) < 50) ? GREEN : CLEAR))));
  assert.match(notesOf(`${SPRIGS} ${leafKey('sprig.png')}`)[0], /looks like a whole sprig/);
  assert.deepEqual(notesOf(`${SPRIGS} ${leafKey('sprig.png')} --set textures.leaf_image=sprig`), []);
});

test('a folder gives its maps by the names of each library, and a key overrules one', () => {
  const [color, up, down] = [flat(0.4, 0.2, 0), flat(0.6, 0.6, 1), flat(0.6, 0.4, 1)];
  const sets = {
    'haven/textures/rough_bark_': { diff_2k: color, nor_gl_2k: up, nor_dx_2k: down, arm_2k: down },
    'ambient/Bark012': { '_1K-PNG_Color': color, '_1K-PNG_NormalDX': down, '_1K-PNG_NormalGL': up, '': down },
    'mega/pjuu52_': { '2K_Albedo': color, '2K_Normal': up, '2K_Cavity': down, Preview: down },
    'many/elm_': { color, normal: up }, 'many/ash_': { color: down },
  };
  for (const [start, files] of Object.entries(sets)) for (const [end, bytes] of Object.entries(files)) folder.write(`${start}${end}.png`, bytes);
  for (const scan of ['haven', 'ambient/', 'mega', 'many/elm']) {
    const map = maps(`--set textures.bark_scan=${scan}`);
    assert.deepEqual([...map('bark_albedo').data.subarray(0, 3), ...map('bark_normal').data.subarray(0, 2)], [102, 51, 0, 153, 153], scan);
  }
  assert.equal(maps('--set textures.bark_scan=mega --set textures.bark_normal=many/ash_color.png')('bark_normal').data[1], 102);
  const refusal = (scan, code) => folder.error(`maps -s sapling.toml -o out --set textures.bark_scan=${scan}`, code).message;
  assert.match(refusal('many', 3), /several sets.*"many\/ash_" or "many\/elm_"/);
  assert.match(refusal('absent', 4), /"absent\/": No such file/);
  folder.write('none/notes.txt', 'x');
  assert.match(refusal('none', 3), /no image with albedo/);

  folder.write('set/Leaf_1K_Color.png', png(picture(64, 64, () => GREEN.slice(0, 3))));
  folder.write('set/Leaf_1K_Opacity.png', png(picture(64, 64, (x, y) => [Number(isOnLeaf(x, y))])));
  assert.ok(atlasOf(`${SPRIGS} --set textures.leaf_scan=set`).data.equals(atlasOf(`${SPRIGS} ${leafKey('leaf.png')}`).data));
});

test('bark_height gives the relief', () => {
  folder.write('ridges.png', png(picture(32, 32, (x) => [0.5 + 0.5 * Math.sin(Math.PI * x / 4)])));
  assert.deepEqual(maps('--set textures.bark_height=ridges.png')('bark_normal').data, maps('--set textures.bark_normal=ridges.png')('bark_normal').data);
});

test("a bark's roughness and occlusion are packed, and its height is kept", () => {
  for (const [name, grey] of [['color', 0.5], ['ao', 0.2], ['roughness', 0.6], ['height', 0.8]]) folder.write(`whole/a_${name}.png`, flat(grey));
  const map = maps('--set textures.bark_scan=whole');
  assert.deepEqual([...map('bark_orm').data.subarray(0, 3), map('bark_height').data[0]], [51, 153, 0, 204]);
});

test("a leaf's roughness and translucency reach the atlas", () => {
  folder.write('smooth.png', flat(0.2));
  folder.write('half.png', png(picture(64, 64, (x, y) => [Number(y < 20)])));
  const plain = maps(`${SPRIGS} ${leafKey('leaf.png')}`);
  const [rough, thin] = ['orm', 'translucency'].map((map) => meanOf(plain(`leaf_atlas_${map}`))[1]);
  const own = maps(`${SPRIGS} ${leafKey('leaf.png')} --set textures.leaf_roughness=smooth.png --set textures.leaf_translucency=half.png`);
  assert.ok(meanOf(own('leaf_atlas_orm'))[1] < rough - 20);
  assert.ok(meanOf(own('leaf_atlas_translucency'))[1] < thin - 5);
});
