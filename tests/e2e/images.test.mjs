// An artist's images, in the formats and states that they come in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import {
  LFS_POINTER, bmp, exr, jpeg, picture, png, psd, rgbaOf, stored, tga, tiff,
} from './image-files.mjs';
import { saplingFolder } from './support.mjs';

const folder = saplingFolder();

/** The map that comes of giving `bytes` as `key`. */
function mapFrom(key, bytes, { map = key, name = 'in', flags = '' } = {}) {
  folder.write(name, bytes);
  folder.run(`maps -s sapling.toml -o out --set textures.${key}=${name} ${flags}`);
  return PNG.sync.read(folder.read(`out/sapling_${map}.png`));
}
const leafFrom = (bytes) => mapFrom('leaf_albedo_alpha', bytes, { map: 'leaf_card' });

function assertShows(found, image, what, within = 0) {
  assert.deepEqual([found.width, found.height], [image.width, image.height], what);
  const worst = Math.max(...rgbaOf(image).map((byte, i) => Math.abs(byte - found.data[i])));
  assert.ok(worst <= within, `${what} is out by ${worst}`);
}

const leaf = picture(24, 16, (x, y) => [x / 25, y / 17, 0.2, Number(x > y)]);
const blocks = picture(24, 16, (x, y) => [0.1 + 0.1 * (x >> 3) + 0.4 * (y >> 3)]);

test('every format gives the same picture', () => {
  const decode = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const cut = picture(24, 16, (x, y) => leaf.at(x, y).map((part) => part * leaf.at(x, y)[3]));
  const linear = picture(24, 16, (x, y) => cut.at(x, y).map(decode));
  for (const [what, bytes, image = leaf] of [
    ...[0, 1, 2].map((corner) => [`TGA from corner ${corner}`, tga(leaf, corner)]),
    ['BMP', bmp(leaf)], ['BMP from the top', bmp(leaf, true)], ['PSD', psd(leaf)], ['grey PSD', psd(blocks), blocks],
    ['TIFF', tiff(leaf, Uint8Array, { 338: 2 })], ['deep TIFF', tiff(leaf, Uint16Array)],
    ['float TIFF', tiff(linear, Float32Array, { 338: 1 }), cut], ['EXR', exr(linear, [...'RGBA']), cut],
    ['EXR from the bottom', exr(linear, [...'RGBA'], { bottomFirst: true }), cut],
  ]) assertShows(leafFrom(bytes), image, what, 1);
  const unused = (alpha) => picture(4, 4, () => [1, 0.2, 0, alpha]);
  assertShows(leafFrom(tga(unused(0))), unused(1), 'a TGA whose alpha is not used');
});

test('a PSD keeps its colours, whether it has an alpha channel or transparent layers', () => {
  const faded = picture(4, 4, (x, y) => [0.1, 0.2 * y, 0.9, x ? 1 : 0.6]);
  const overWhite = picture(4, 4, (x, y) => faded.at(x, y).map((part, c, [, , , alpha]) => (c < 3 ? part * alpha + 1 - alpha : part)));
  for (const image of [faded, overWhite]) assertShows(leafFrom(psd(image)), faded, 'PSD', 1);
});

test('an image is upright in each of the eight orientations', () => {
  for (let tag = 1; tag <= 8; tag++) {
    assertShows(mapFrom('bark_albedo', jpeg(stored(blocks, tag), tag)), blocks, `JPEG ${tag}`, 1);
    assertShows(leafFrom(png(stored(leaf, tag), tag)), leaf, `PNG ${tag}`);
    assertShows(leafFrom(tiff(stored(leaf, tag), Uint8Array, { 274: tag })), leaf, `TIFF ${tag}`);
  }
});

// Ridges that run aslant, from 0 to 1, and their normals with green up the image.
const wave = (x, y) => Math.PI * (3 * x + 2 * y) / 32;
const ridges = (tint) => picture(64, 64, (x, y) => tint.map((part) => part * (0.5 + 0.5 * Math.sin(wave(x, y)))));
const normals = (green, alongY = 1) => picture(64, 64, (x, y) => {
  const rise = Math.cos(wave(x, alongY * y));
  const normal = [-0.6 * rise, green * 0.4 * (alongY ? rise : Math.cos(wave(0, y))), 1];
  return normal.map((part) => 0.5 + 0.5 * part / Math.hypot(...normal));
});

function assertFollowsRidges({ data, width }, what) {
  assert.equal(width, 64);
  const wanted = rgbaOf(normals(1));
  for (const channel of [0, 1]) {
    const [a, b] = [data, wanted].map((bytes) => [...bytes].filter((_, i) => i % 4 === channel).map((byte) => byte - 127.5));
    const dot = (u, v) => u.reduce((sum, part, i) => sum + part * v[i], 0);
    assert.ok(dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) > 0.98, what);
    assert.ok(dot(a, a) > 0.05 * dot(b, b) && dot(a, a) < 2 * dot(b, b), `${what} has a bark's depth`);
  }
}

test("a bark's colours alone give its relief, and a grey map is taken as height", () => {
  assertFollowsRidges(mapFrom('bark_albedo', png(ridges([0.6, 0.5, 0.3])), { map: 'bark_normal' }), 'colour');
  assertFollowsRidges(mapFrom('bark_normal', png(ridges([1, 1, 1]))), 'grey as RGB');
  assertFollowsRidges(mapFrom('bark_normal', exr(ridges([1]), ['Y'])), 'grey');
  assertFollowsRidges(mapFrom('bark_normal', png(ridges([1, 0.8, 0.3])), { flags: '--set textures.bark_normal_format=height' }), 'told');
  assertShows(mapFrom('bark_albedo', png(picture(8, 8, () => [0.4, 0.3, 0.2])), { map: 'bark_normal' }),
    picture(8, 8, () => [0.5, 0.5, 1]), 'one colour');
});

test("green is told from a map's slopes, or else from its name, and a key overrules both", () => {
  for (const [what, given, wanted, options] of [
    ['up', normals(1), normals(1), { name: 'bark_dx.png' }], ['down', normals(-1), normals(1)],
    ['kept', normals(-1), normals(-1), { flags: '--set textures.bark_normal_format=opengl' }],
    ['turned', normals(1), normals(-1), { flags: '--set textures.bark_normal_format=directx' }],
    ['no twist', normals(1, 0), normals(1, 0)], ['named', normals(-1, 0), normals(1, 0), { name: 'Bark_NormalDX.png' }],
    ['two channels', picture(64, 64, (x, y) => [...normals(1).at(x, y).slice(0, 2), 0]), normals(1)],
  ]) assertShows(mapFrom('bark_normal', png(given), options), wanted, what, 1);
  assertShows(mapFrom('bark_normal', exr(normals(1), [...'RGB'])), normals(1), 'EXR is not encoded as colour', 1);
});

test('a faint leaf gives the plant of a solid one; only a clear one, or a photograph as normals, has a note', () => {
  const grown = (key, image) => {
    folder.write('in', png(image));
    const { notes } = folder.json(`generate -s sapling.toml --seed 1 -o tree.glb --set textures.${key}=in`);
    return { notes: notes.filter((message) => message.includes('textures.')), glb: folder.read('tree.glb') };
  };
  const [solid, faint, clear] = [1, 0.4, 0].map((alpha) => grown('leaf_albedo_alpha', picture(24, 16, (x, y) => [0, 1, 0, x > y ? alpha : 0])));
  assert.deepEqual(faint, { notes: [], glb: solid.glb });
  assert.match(clear.notes[0], /no leaf will show/);
  assert.match(grown('bark_normal', ridges([0.6, 0.5, 0.3])).notes[0], /does not look like/);
});

test('another format is named, with a way to convert it, and a file that is cut short is refused', () => {
  const start = (text) => Buffer.concat([Buffer.from(text, 'latin1'), Buffer.alloc(64)]);
  const cut = (bytes) => bytes.subarray(0, -200);
  for (const [bytes, message] of [
    [start('RIFF\x40\0\0\0WEBPVP8 '), /a WebP image.*convert it to PNG with/], [start('\0\0\0\x1CftypavifX'), /an AVIF image.*magick/],
    [start('DDS |'), /a DDS texture.*magick/], [start('\xABKTX 20\xBB\r\n'), /a KTX2 texture.*ktx extract/],
    [start('\xABKTX 11\xBB\r\n'), /a KTX texture.*convert/], [start('PK\x03\x04'), /a ZIP archive, not a PNG/],
    ['<svg xmlns="">', /an SVG drawing/], [LFS_POINTER, /Git LFS pointer.*git lfs pull/],
    ...[tga(leaf), bmp(leaf), psd(leaf)].map((whole) => [cut(whole), /cut short/]),
    [cut(tiff(leaf, Uint16Array)), /TIFF image cannot be decoded/], [cut(exr(leaf, [...'RGBA'])), /EXR image cannot be decoded/],
  ]) {
    folder.write('in', bytes);
    assert.match(folder.error('generate -s sapling.toml --set textures.bark_albedo=in', 3).message, message);
  }
});

test('whatever a file is given as, the message says what it is', () => {
  folder.write('pointer.r16', LFS_POINTER);
  folder.write('page.toml', '\n<!DOCTYPE html>\n<html>');
  const commands = ['generate -s', 'lsystem -g', 'ivy -s', 'nature -p', 'ivy --host', 'nature -p meadow --height-range 0,1 --heightmap'];
  for (const command of commands) {
    assert.match(folder.error(`${command} pointer.r16`, 3).message, /Git LFS pointer/);
    assert.match(folder.error(`${command} page.toml`, 3).message, /web page/);
  }
  folder.write('wall.gltf', JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: 'pointer.r16', byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }], accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }], nodes: [{ mesh: 0 }], scenes: [{ nodes: [0] }] }));
  assert.match(folder.error('ivy --host wall.gltf', 3).message, /pointer\.r16.*Git LFS pointer/);
  for (const [bytes, message] of [['\uFEFF{\r\n"seed": 1, "branch": {"levels": 3}}', /an EZ-Tree preset, in JSON, but a species is TOML/],
    ['{"height": 3}', /this is JSON/], [folder.read('wall.gltf'), /a glTF model/], [png(leaf), /a PNG image/]]) {
    folder.write('in', bytes);
    assert.match(folder.error('generate -s in', 3).message, message);
  }
});
