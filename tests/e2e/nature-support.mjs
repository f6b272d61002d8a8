// Small patches, and a package read back with readers that are not ours.
import { Logger, NodeIO } from '@gltf-transform/core';
import { PNG } from 'pngjs';
import { Folder, words } from './support.mjs';

export const KINDS = ['grass', 'moss', 'flower', 'weed', 'litter', 'shrub', 'rock', 'log'];

const reader = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR));

const rows = (keys) => Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('');

export const table = (name, keys) => `[${name}]\n${rows(keys)}`;

const SIZES = {
  grass: [0.4, 0.02], moss: [0.08, 0.05], flower: [0.35, 0.04], weed: [0.4, 0.05],
  litter: [0.13, 0.07], shrub: [0.9, 0.2], rock: [0.25, 0.35], log: [1.6, 0.13],
};

export const layer = (kind, keys = {}) => table('[groundcover.layers]',
  { kind, coverage: 1, height: SIZES[kind][0], width: SIZES[kind][1], ...keys });

export const limits = (keys) => table('profiles.mobile', keys) + table('profiles.console', keys);
export const UNLIMITED = limits({ max_instances_per_tile: 1e8, max_instances_per_chunk: 1e8 });

/** With small textures, unless `side` says otherwise. */
export const patch = (body, { tile = {}, soil = {}, side = 32 } = {}) =>
  table('asset', { kind: 'nature_patch', name: 'Test' }) + table('patch', { seed: 5, ...tile }) +
  table('soil', { texture_resolution: side, ...soil }) + table('groundcover', { texture_resolution: side }) + body;

export class Package {
  /** Builds `text` into `name`, in a new folder unless one is given. */
  constructor(text, flags = [], { folder = new Folder(), name = 'out' } = {}) {
    Object.assign(this, { folder, name });
    folder.write('patch.toml', text);
    this.result = folder.json(['nature', '-p', 'patch.toml', '-o', name, ...words(flags)]);
    this.manifest = this.json('midori_nature.json');
    this.warnings = this.result.warnings.map((warning) => warning.message);
  }

  read(file) {
    return this.folder.read(`${this.name}/${file}`);
  }

  json(file) {
    return JSON.parse(this.read(file));
  }

  /** `at(column, row, channel)` is 0 to 1. */
  image(file) {
    const png = PNG.sync.read(this.read(file), { skipRescale: true });
    const at = (column, row, channel = 0) => png.data[4 * (row * png.width + column) + channel] / (2 ** png.depth - 1);
    return { ...png, at };
  }

  /** From a sample's column and row to its height. */
  heights() {
    const { at } = this.image('maps/height_u16.png');
    const { height_min: low, height_max: high } = this.manifest.terrain;
    return (column, row) => low + (high - low) * at(column, row);
  }

  /** The records of one layer, or of all, from the binary files. */
  records(index, { binary_files: files } = this.manifest.scatter) {
    return files.filter((file) => index === undefined || file.layer_index === index).flatMap((file) => {
      const bytes = this.read(file.file);
      return Array.from({ length: bytes.readUInt32LE(12) }, (unused, i) => {
        const [x, y, z, yaw, height, width, phase, variation] =
          Array.from({ length: 8 }, (_, n) => bytes.readFloatLE(16 + 32 * i + 4 * n));
        return { x, y, z, yaw, height, width, phase, variation, file };
      });
    });
  }

  /** The one primitive of a GLB, with each attribute as a list of vectors. */
  async mesh(file) {
    const document = await reader.readBinary(new Uint8Array(this.read(file)));
    const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
    const vectors = (accessor) => Array.from({ length: accessor.getCount() }, (_, i) => accessor.getElement(i, []));
    return {
      ...Object.fromEntries(primitive.listSemantics().map((name) => [name, vectors(primitive.getAttribute(name))])),
      indices: [...primitive.getIndices().getArray()],
      material: primitive.getMaterial(),
    };
  }
}

/** A prototype's point, where a record puts it. */
export function placed([x, y, z], record) {
  const [cos, sin] = [Math.cos(record.yaw), Math.sin(record.yaw)];
  return [record.x + record.width * (x * cos + z * sin), record.y + record.height * y,
    record.z + record.width * (z * cos - x * sin)];
}

export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

export function leastGap(points) {
  const sorted = [...points].sort((a, b) => a.x - b.x);
  let least = Infinity;
  sorted.forEach((point, i) => {
    for (let n = i + 1; n < sorted.length && sorted[n].x - point.x < least; n++) {
      least = Math.min(least, apart(point, sorted[n]));
    }
  });
  return least;
}

/** A 16-bit grey PNG of `value(u, v)`, all three from 0 to 1. */
export function greyPng(side, value) {
  const data = Uint16Array.from({ length: side * side },
    (_, i) => Math.round(65535 * value((i % side) / (side - 1), Math.floor(i / side) / (side - 1))));
  return PNG.sync.write({ width: side, height: side, data: Buffer.from(data.buffer) },
    { bitDepth: 16, colorType: 0, inputColorType: 0, inputHasAlpha: false });
}
