// FBX and OBJ through Godot's own importers, without our plugin.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { root } from '../e2e/support.mjs';
import { Project } from '../engines/godot/project.mjs';
import { engines, tool } from '../engines/support.mjs';
import { CASES, assertSameParts, isFinest, mapWidthsOf, partsOf, readGlb, writeCases } from './support.mjs';

const BODIES = { 'own/sapling.fbx': 1, 'obj/sapling.obj': 0, 'plain/sapling.fbx': 0 };
const project = new Project({ plugin: false });
const made = project.outside;
writeCases(made, 'fbx');
const files = Object.keys(CASES).map((name) => `${name}.fbx`);
for (const file of files) project.write(file, made.read(file));
for (const file of ['own/sapling.fbx', 'obj/sapling.obj']) made.run(`${CASES.sapling} ${project.path(file)} --target godot`);
made.run(`${CASES.sapling} ${project.path('plain/sapling.fbx')}`);
project.import();
tool(engines.godot, ['--headless', '-s', path.join(root, 'tests/formats/read_godot.gd'), '--', ...files, ...Object.keys(BODIES)],
  { cwd: project.root, env: { ...process.env, XDG_CONFIG_HOME: made.root, XDG_DATA_HOME: made.root, XDG_CACHE_HOME: made.root } });
const reportOf = (file) => JSON.parse(project.read(`${file}.json`));

// Godot keeps colours as bytes, and packs the vertices of a mesh into 16 bits.
const TOLERANCE = 5e-3;

for (const name of Object.keys(CASES)) {
  test(`Godot reads ${name}.fbx as its GLB`, async () => {
    const [found, model] = [reportOf(`${name}.fbx`), await readGlb(made, `${name}.glb`)];
    assertSameParts(found.parts, partsOf(model), ['NORMAL', 'TEXCOORD_0', 'TEXCOORD_1', 'COLOR_0'], TOLERANCE);
    if (name !== 'hill') assert.deepEqual(found.maps, mapWidthsOf(model, partsOf(model)));
  });
}

for (const [file, bodies] of Object.entries(BODIES)) {
  test(`${file} shows the finest level alone, with its maps`, async () => {
    const [found, model] = [reportOf(file), await readGlb(made, 'sapling.glb')];
    const wanted = partsOf(model).filter(isFinest);
    assertSameParts(found.parts.map((part) => ({ ...part, name: part.name || 'LOD0' })), wanted, ['NORMAL', 'TEXCOORD_0'], TOLERANCE);
    assert.deepEqual([found.maps, found.bodies, found.parts.length], [mapWidthsOf(model, wanted), bodies, wanted.length]);
  });
}
