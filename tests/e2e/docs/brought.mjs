// Stand-ins for the files that a reader of the manual would bring. A page gets those that its blocks name.
import fs from 'node:fs';
import path from 'node:path';
import { jpeg, picture, png } from '../image-files.mjs';
import { root } from '../support.mjs';

const BOX_TRIANGLES = [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6];

/** A glTF file of one box, in metres. */
function boxDocument(min, max) {
  const positions = Float32Array.from(BOX_TRIANGLES.flatMap((corner) => [0, 1, 2].map((axis) => (corner >> axis & 1 ? max : min)[axis])));
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: BOX_TRIANGLES.length, type: 'VEC3', min, max }],
    bufferViews: [{ buffer: 0, byteLength: positions.byteLength }],
    buffers: [{ byteLength: positions.byteLength, uri: `data:application/octet-stream;base64,${Buffer.from(positions.buffer).toString('base64')}` }],
  });
}

const box = (min, max) => (folder, name) => {
  const json = boxDocument(min, max);
  if (name.endsWith('.gltf')) return folder.write(name, json);
  const chunk = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const header = Uint32Array.of(0x46546C67, 2, 20 + chunk.length, chunk.length, 0x4E4F534A);
  return folder.write(name, Buffer.concat([Buffer.from(header.buffer), chunk]));
};

const text = (contents) => (folder, name) => folder.write(name, contents);
const copy = (source) => (folder, name) => folder.write(name, fs.readFileSync(path.join(root, source)));
const image = (at) => (folder, name) => folder.write(name, (name.endsWith('.jpg') ? jpeg : png)(picture(64, 64, at), name.endsWith('.jpg') ? 1 : 0));
const scan = (at) => (folder, name) => image(at)(folder, `${name}/${path.basename(name)}_color.png`);

const inLeaf = (x, y) => Number(Math.hypot((x - 32) / 16, (y - 32) / 28) < 1);
const bark = (x) => [0.4 + 0.2 * Math.sin(x * Math.PI / 8)];
const leaf = (x, y) => [0.3, 0.5, 0.2, inLeaf(x, y)];
const flatNormal = () => [0.5, 0.5, 1];

const ASPEN = `<arbaro><species name="aspen">${Object.entries({
  Shape: 7, Levels: 3, Scale: 13, BaseSize: 0.4, Leaves: 10, LeafScale: 0.17, '1Branches': 25, '1Length': 0.3, '2Branches': 12, '2Length': 0.6,
}).map(([name, value]) => `<param name="${name}" value="${value}"/>`).join('')}</species></arbaro>`;

function computeRequest(folder, name) {
  const schema = /Midori\.Tree\.V1:[0-9a-f]{64}/.exec(fs.readFileSync(path.join(root, 'docs/compute.md'), 'utf8'))[0];
  folder.write(name.replace('.bin', '.json'), JSON.stringify({ schema, source: [...Buffer.from('based_on = "birch"')], seed: 1 }));
  folder.type(`flatc --binary --root-type Midori.Tree.V1.TreeComputeRequest "${root}/schemas/tree_compute.fbs" ${name.replace('.bin', '.json')}`);
}

export const BROUGHT = {
  'wall.glb': box([-3, 0, -0.3], [3, 3, 0.3]),
  'arch.gltf': box([-1, 0, -0.3], [1, 2.5, 0.3]),
  'house.glb': box([-2, 0, -4], [4, 6, 4]),
  'hare.glb': box([-0.5, 0, -0.3], [0.5, 1, 0.3]),
  'boulder.glb': box([-0.5, 0, -0.5], [0.5, 0.7, 0.5]),
  'level.glb': box([-40, -1, -40], [40, 0, 40]),
  'abbey-wall.obj': copy('examples/recipes/abbey-wall.obj'),
  'hill.png': image((x, y) => [0.5 + 0.25 * Math.sin(x / 20) * Math.cos(y / 20)]),
  'elm_bark.jpg': image(bark),
  'elm_bark_n.png': image(flatNormal),
  'elm_leaves.png': image(leaf),
  'elm_opacity.png': image((x, y) => [inLeaf(x, y)]),
  'elm_normal.png': image(flatNormal),
  'scans/bark_willow_2k': scan(bark),
  'scans/LeafSet024': scan(leaf),
  'aspen.xml': text(ASPEN),
  'garden.toml': text('based_on = "box_hedge"\ntopiary = {points = [[0, 0, 0], [6, 0, 0], [6, 0, -5]], pieces = 5}\n'),
  'gate_oak.toml': text('based_on = "oak"\n'),
  'request.bin': computeRequest,
};
