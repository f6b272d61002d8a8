// Compares what another program reads from an FBX, a USD or an OBJ with the GLB of the same plant.
//
// Every reader gives a list of parts, in glTF's axes and conventions. A part is the triangles of one
// mesh that have one material: { name, material, indices, attributes, copies }, where `copies` are
// matrices. Readers may reorder and weld vertices, so parts are compared by sums that ignore order.
import assert from 'node:assert/strict';
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { Matrix3, Matrix4, Quaternion, Vector3 } from 'three';
import { impostorChain, sapling } from '../e2e/support.mjs';
import { HILL } from '../engines/support.mjs';

/** One of each kind of plant, and a patch whose instances tilt. Each ends with the flag for its file. */
export const CASES = {
  oak: 'generate -s oak --seed 4 -o',
  sapling: 'generate -s sapling.toml --seed 2 -o',
  lowpoly: 'generate -s birch --set style=lowpoly --no-textures --seed 3 -o',
  fern: 'lsystem -g fern --seed 5 -o',
  ivy: 'ivy --host box --with-host --set coverage=0.1 --set cell=0.8 --seed 6 -o',
  hill: 'nature -p hill.toml -o package --no-prototypes --scene',
};

/** Writes NAME.glb and NAME.EXTENSION for each case, with every level if the format can hold them. */
export function writeCases(folder, ...extensions) {
  folder.write('sapling.toml', sapling() + impostorChain);
  folder.write('hill.toml', HILL);
  for (const [name, command] of Object.entries(CASES)) {
    for (const extension of ['glb', ...extensions]) {
      folder.run(`${command} ${name}.${extension}${name === 'hill' || extension === 'obj' ? '' : ' --lod all'}`);
    }
  }
}

function copiesOf(node) {
  const instances = node.getExtension('EXT_mesh_gpu_instancing');
  if (!instances) return [node.getWorldMatrix()];
  const [at, turn, scale] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => instances.getAttribute(name).getArray());
  return Array.from({ length: at.length / 3 }, (_, i) => new Matrix4().compose(
    new Vector3().fromArray(at, 3 * i), new Quaternion().fromArray(turn, 4 * i), new Vector3().fromArray(scale, 3 * i)).elements);
}

export const readGlb = (folder, file) => folder.model(file, new NodeIO().registerExtensions([EXTMeshGPUInstancing]));

export const partsOf = (model) => model.listNodes().flatMap((node) => (node.getMesh()?.listPrimitives() ?? []).map((primitive) => ({
  name: node.getName(),
  material: primitive.getMaterial()?.getName(),
  indices: primitive.getIndices().getArray(),
  attributes: Object.fromEntries(primitive.listSemantics().map((key) => [key, primitive.getAttribute(key).getArray()])),
  copies: copiesOf(node),
})));

export const isCollider = ({ name }) => /^UCX_/.test(name);
export const isFinest = ({ name }) => !/_LOD[1-9]/.test(name);

/** Adds up each attribute over the corners: plainly, and weighted by a wave that ties it to its place. */
function addPart(total, { indices, attributes, copies }, keys) {
  const vertices = attributes.POSITION.length / 3;
  const add = (key, values, wave) => values.forEach((value, i) => {
    total.sums[`${key}[${i}]`] = (total.sums[`${key}[${i}]`] ?? 0) + value;
    total.sums[`${key}[${i}] by place`] = (total.sums[`${key}[${i}] by place`] ?? 0) + value * wave;
  });
  const uses = new Uint32Array(vertices);
  for (const index of indices) uses[index]++;
  for (const matrix of copies.map((copy) => new Matrix4().fromArray(copy))) {
    const forNormals = new Matrix3().getNormalMatrix(matrix);
    const points = Array.from(uses, (_, i) => new Vector3().fromArray(attributes.POSITION, 3 * i).applyMatrix4(matrix));
    const waves = points.map(({ x, y, z }) => Math.sin(3 * x + 2 * y + 4 * z));
    uses.forEach((count, i) => {
      if (!count) return;
      total.low.min(points[i]);
      total.high.max(points[i]);
      add('POSITION', points[i].toArray().map((value) => value * count), waves[i]);
      for (const key of keys.filter((one) => one in attributes)) {
        const width = attributes[key].length / vertices;
        const values = key === 'NORMAL' ? new Vector3().fromArray(attributes.NORMAL, 3 * i).applyNormalMatrix(forNormals).toArray()
          : Array.from(attributes[key].slice(width * i, width * i + Math.min(width, 3)));
        add(key, values.map((value) => value * count), waves[i]);
      }
    });
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => points[indices[i + corner]]);
      const facing = b.clone().sub(a).cross(c.clone().sub(a));
      add('winding', facing.divideScalar(facing.length() + 1e-4).toArray(), waves[indices[i]] + waves[indices[i + 1]] + waves[indices[i + 2]]);
    }
    total.corners += indices.length;
  }
}

/** By level and material. A patch's materials that share a name are numbered, which is ignored here. */
function summarize(parts, keys) {
  const totals = {};
  for (const part of parts) {
    const label = `${/(Cell\d+_)?LOD\d+$/.exec(part.name)?.[0] ?? ''} ${part.material.replace(/[._]\d+$/, '')}`;
    totals[label] ??= { corners: 0, sums: {}, low: new Vector3().setScalar(Infinity), high: new Vector3().setScalar(-Infinity) };
    addPart(totals[label], part, keys);
  }
  return totals;
}

/** The same levels, materials and triangles, in the same places, with the same values of `keys`. */
export function assertSameParts(found, wanted, keys, tolerance = 1e-3) {
  const [actual, expected] = [found, wanted].map((parts) => summarize(parts.filter((part) => !isCollider(part)), keys));
  const counts = (totals) => Object.fromEntries(Object.entries(totals).map(([label, { corners }]) => [label, corners / 3]));
  assert.ok(wanted.length);
  assert.deepEqual(counts(actual), counts(expected));
  for (const [label, { corners, sums, low, high }] of Object.entries(expected)) {
    assert.ok(actual[label].low.distanceTo(low) + actual[label].high.distanceTo(high) < 10 * tolerance, `the bounds of ${label} differ`);
    for (const [key, sum] of Object.entries(sums)) {
      const [mean, own] = [sum, actual[label].sums[key]].map((value) => value / corners);
      assert.ok(Math.abs(own - mean) < tolerance, `${label}: the mean of ${key} is ${own}, not ${mean}`);
    }
  }
}

export const uvSets = (count) => Array.from({ length: count }, (_, set) => `TEXCOORD_${set}`);

/** For each material that is drawn, the width of its colour and normal maps, or 0. */
export function mapWidthsOf(model, parts) {
  return Object.fromEntries(model.listMaterials().filter((material) => parts.some((part) => part.material === material.getName()))
    .map((material) => [material.getName(), [material.getBaseColorTexture(), material.getNormalTexture()].map((map) => map?.getSize()[0] ?? 0)]));
}
