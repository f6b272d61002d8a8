// Times Midori's oak beside ez-tree's. Every round measures both, so that a busy spell on the
// machine falls on each alike; the figures are medians over the rounds.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { timeBvh } from './bvh.mjs';
import * as ezTree from './ez-tree.mjs';
import { forestRows } from './forest.mjs';
import { natureRows } from './nature.mjs';
import { projectRows } from './project.mjs';
import {
  atLeast, atMost, build, inScratchFolder, median, numbersFrom, plainRow, printTable,
} from './support.mjs';

const ROUNDS = 9;
const COLD_RUNS = 5;
const PLAIN_COUNT = 200;
const TEXTURED_COUNT = 100;
const FEW = 10;
const MANY = 400;
const FLAT_MEMORY = 1.1; // the most that MANY variants may take over FEW
const COLD_MIB = 96;
const FORMATS = ['fbx', 'usda', 'usdz', 'obj'];
const FORMAT_COST = 2; // over a GLB
const TWO_THREAD_GAIN = 1.7;
const BVH_MS = 120;
const TENFOLD_HOST_COST = 13;
const LEAST_MILLION_SYMBOLS = 500; // a second
const IVY_LEAVES = 10000;
const LINEAR = 1.5; // the most that a symbol may cost in a long string over a short one
const TENFOLD_OAK = ['leaves.count=20000', 'branches.level3.count=100', ...[80000, 25000, 5000].flatMap((triangles, i) =>
  [`index=${i}`, `target_triangles=${triangles}`].map((setting) => `lod.levels[${i}].${setting}`))];
const TENFOLD_COST = 12;
const ULTRA_COUNT = 40;
const ULTRA_GAIN = 1.6; // of two threads within one plant
const WALLED_OAK = ['obstacle=wall', 'obstacle_position=[0,0,-2.5]'];
const WALLED_COST = 4; // over the plain oak
const EDITS = [['0/0', 'cut'], ['0/1', 'bend', 'toward=[1,0.2,0]'], ['0/2', 'scale', 'amount=1.2'], ['0/3', 'foliage', 'amount=1.5'],
  ['0/4', 'break'], ['0/2/0', 'remove'], ['0/1/0', 'kill'], ['0/3/0', 'bend', 'toward=[0,1,1]'], ['0/5', 'scale', 'amount=0.8'], ['0/5/0', 'cut']];
const DIRECTED_OAK = ['age=120', 'site.wind=0.5', 'site.crowding=0.3', ...EDITS.flatMap(([stem, action, ...rest], i) =>
  [`stem=${stem}`, `action=${action}`, ...rest].map((setting) => `edits[${i}].${setting}`))];
const DIRECTED_COST = 2;
const SIMULATED_OAK = ['crown.growth=simulated', 'age=80'];
const SCRIPT = 'S=TT[-TP][+TP]P;P=T[-PL]~T[+PL]TPF;';
const CHANCY_SCRIPT = 'S=TT[-TP][+TP]P;P=T[-PL]~T[+PL]TPF,T[-P][+P]TPL;';

/** One whole process. `ms` is for each tree, start-up and shared maps included. */
function generate(count, ...flags) {
  return inScratchFolder((folder) => {
    const [ms, mib] = numbersFrom(
      'measure_process', path.join(build, 'midori'), 'generate', '--quiet', '-s', 'oak',
      '--lod-preset', 'balanced', '--seed', '1', '-n', `${count}`,
      '-o', path.join(folder, 'oak.glb'), ...flags);
    const file = fs.readFileSync(path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith('.glb'))));
    return { ms: ms / count, mib, file };
  });
}

/** Milliseconds for one cold, textured process that writes the oak in a format. */
function coldAs(format) {
  return inScratchFolder((folder) => numbersFrom(
    'measure_process', path.join(build, 'midori'), 'generate', '--quiet', '-s', 'oak',
    '--lod-preset', 'balanced', '--seed', '1', '-o', path.join(folder, `oak.${format}`))[0]);
}

/** Each format's time over a GLB's. They take turns, so that a busy spell falls on all alike. */
function formatCosts() {
  const runs = Array.from({ length: COLD_RUNS }, () => ['glb', ...FORMATS].map(coldAs));
  const [glb, ...others] = runs[0].map((_, i) => median(runs.map((run) => run[i])));
  return Object.fromEntries(FORMATS.map((format, i) => [format, others[i] / glb]));
}

/** Milliseconds a file for this machine just to store such bytes. */
function writeFloor(count, bytes) {
  return inScratchFolder((folder) => {
    const start = performance.now();
    for (let i = 0; i < count; i++) fs.writeFileSync(path.join(folder, `${i}`), bytes);
    return (performance.now() - start) / count;
  });
}

/** Milliseconds for zlib, at its fastest, just to compress the pixels of a GLB's images. */
function compressFloor(glb) {
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const { images, bufferViews } = JSON.parse(glb.subarray(20, jsonEnd));
  const pixels = images.map(({ bufferView }) => bufferViews[bufferView]).map(({ byteOffset = 0, byteLength }) =>
    PNG.sync.read(glb.subarray(jsonEnd + 8 + byteOffset).subarray(0, byteLength)).data);
  const start = performance.now();
  for (const bytes of pixels) deflateSync(bytes, { level: 1 });
  return performance.now() - start;
}

function measureRound() {
  const e = median(ezTree.timeGenerate(30));
  const inMemory = median(numbersFrom('time_geometry', 'oak', `${PLAIN_COUNT}`));
  const directed = numbersFrom('time_geometry', 'oak', `${PLAIN_COUNT}`, ...DIRECTED_OAK);
  const [wallMs, ...walled] = numbersFrom('time_geometry', 'oak', `${PLAIN_COUNT}`, ...WALLED_OAK);
  const [ultra, ultraOnTwo] = [1, 2].map((threads) =>
    median(numbersFrom('time_geometry', `-j${threads}`, 'oak', `${ULTRA_COUNT}`, 'lod.preset=ultra')));
  const plain = generate(PLAIN_COUNT, '--no-textures', '--threads', '1');
  const plainFloor = writeFloor(PLAIN_COUNT, plain.file);
  const cold = Array.from({ length: COLD_RUNS }, () => generate(1));
  // The first large batch also pays for the page cache to grow, which would flatter the second.
  generate(TEXTURED_COUNT);
  const one = generate(TEXTURED_COUNT, '--threads', '1');
  const two = generate(TEXTURED_COUNT, '--threads', '2');
  return {
    e,
    inMemory,
    tenfold: median(numbersFrom('time_geometry', 'oak', `${FEW}`, ...TENFOLD_OAK)) / inMemory,
    directed: median(directed) / inMemory,
    simulated: median(numbersFrom('time_geometry', 'oak', `${FEW}`, ...SIMULATED_OAK)),
    walled: median(walled) / inMemory,
    ultra,
    ultraGain: ultra / ultraOnTwo,
    wallMs,
    compressFloor: compressFloor(one.file),
    plain: plain.ms,
    plainFloor,
    plainKib: plain.file.length / 1024,
    cold: median(cold.map((run) => run.ms)),
    coldMib: Math.max(...cold.map((run) => run.mib)),
    ...formatCosts(),
    one: one.ms,
    two: two.ms,
    gain: one.ms / two.ms,
    twoMib: two.mib,
    texturedFloor: writeFloor(TEXTURED_COUNT, one.file),
    texturedKib: one.file.length / 1024,
  };
}

ezTree.timeGenerate(60); // lets the JIT settle
const rounds = Array.from({ length: ROUNDS }, measureRound);
const m = Object.fromEntries(
  Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]));
const few = generate(FEW, '--threads', '2').mib;
const many = generate(MANY, '--threads', '2').mib;
const { gain } = m;

console.log(`${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.version}; ` +
  `medians of ${ROUNDS} rounds\n`);
printTable([
  ['Oak at balanced', 'Figure', 'Target', 'Result'],
  plainRow(`E: ez-tree 1.1.0, warm generate(), ${ezTree.triangles} triangles`, m.e, 'ms'),
  atMost('Geometry of all levels in memory, one thread', m.inMemory, 'ms', m.e / 20, 'E/20'),
  atMost('  ten times the twigs, leaves and triangles, over that', m.tenfold, 'x', TENFOLD_COST),
  atMost('  with age, wind, crowding and ten edits, over that', m.directed, 'x', DIRECTED_COST),
  atMost('  around a wall of 10,000 triangles, over that', m.walled, 'x', WALLED_COST),
  plainRow("  building that wall's BVH, once", m.wallMs, 'ms'),
  plainRow('At ultra, all levels in memory, one thread', m.ultra, 'ms'),
  atLeast('  two threads over one', m.ultraGain, 'x', ULTRA_GAIN),
  atMost('Simulated to 80 years, all levels in memory', m.simulated, 'ms', 4 * m.e, '4 E'),
  atMost(`With the file: -n ${PLAIN_COUNT} --no-textures --threads 1`, m.plain, 'ms', m.e / 5, 'E/5'),
  plainRow(`  just writing its ${m.plainKib.toFixed(0)} KiB`, m.plainFloor, 'ms'),
  atMost('One cold process, textured', m.cold, 'ms', 4 * m.e, '4 E'),
  plainRow('  just compressing its maps, with zlib', m.compressFloor, 'ms'),
  atMost('  peak memory', m.coldMib, 'MiB', COLD_MIB),
  ...FORMATS.map((format) => atMost(`  as .${format}, over its time as .glb`, m[format], 'x', FORMAT_COST)),
  atMost(`Each textured variant: -n ${TEXTURED_COUNT} --threads 1`, m.one, 'ms', m.e, 'E'),
  plainRow(`  just writing its ${m.texturedKib.toFixed(0)} KiB`, m.texturedFloor, 'ms'),
  plainRow('  with --threads 2', m.two, 'ms'),
  atLeast('  two threads over one', gain, 'x', TWO_THREAD_GAIN),
  plainRow(`Peak memory at -n ${FEW}, two threads`, few, 'MiB'),
  plainRow(`  at -n ${TEXTURED_COUNT}`, m.twoMib, 'MiB'),
  atMost(`  at -n ${MANY}`, many, 'MiB', FLAT_MEMORY * few, 'flat'),
]);

/** Rates are in millions of symbols a second. */
function expand(script, steps) {
  const [symbols, ms, copyMs] = numbersFrom('time_expand', script, `${steps}`);
  const millions = (symbols / 1e6).toFixed(1);
  return { millions, rate: symbols / ms / 1e3, copyRate: symbols / copyMs / 1e3 };
}

const [short, long, chancy] = [expand(SCRIPT, 12), expand(SCRIPT, 14), expand(CHANCY_SCRIPT, 12)];
console.log();
printTable([
  ['L-system strings', 'Figure', 'Target', 'Result'],
  atLeast(`Deterministic, ${short.millions} million symbols`, short.rate, 'M/s', LEAST_MILLION_SYMBOLS),
  plainRow('  memcpy of the result', short.copyRate, 'M/s'),
  atMost(`  time for a symbol at ${long.millions} million, over that`, short.rate / long.rate, 'x',
    LINEAR, 'linear'),
  plainRow(`With choices, ${chancy.millions} million symbols`, chancy.rate, 'M/s'),
]);

const bvh = timeBvh(path.join(build, 'time_bvh'), ROUNDS);
console.log();
printTable([
  [`BVH over ${bvh.triangles.toLocaleString('en')} triangles`, 'Figure', 'Target', 'Result'],
  plainRow('three-mesh-bvh 0.10.0, warm, default options', median(bvh.peer), 'ms'),
  atMost('midori_host_from_mesh, cold, one thread', median(bvh.midori), 'ms', BVH_MS),
  atMost('  ten times the triangles, over that', median(bvh.tenfold) / median(bvh.midori), 'x', TENFOLD_HOST_COST),
  plainRow('  the slowest of those rounds, likewise', Math.max(...bvh.tenfold) / median(bvh.midori), 'x'),
]);

/** Strokes that wind up the sphere, as they might be painted. */
const strokes = Array.from({ length: 13 }, (unused, stroke) => {
  const points = Array.from({ length: 40 }, (_, i) => {
    const [up, around] = [0.6 + i * 0.052, stroke * 0.483 + i * 0.07];
    return [Math.sin(up) * Math.cos(around), 1 - Math.cos(up), Math.sin(up) * Math.sin(around)];
  });
  return `strokes[${stroke}].points=${JSON.stringify(points)}`;
});

/** Milliseconds for IVY_LEAVES, from plants of about that many: the median over some seeds. */
function timeIvy(host, ...settings) {
  const numbers = numbersFrom('time_ivy', host, 'cell=1.3', ...settings);
  const each = (offset) => numbers.filter((_, i) => i % 2 === offset);
  const [leaves, ms] = [each(0), each(1)];
  return { leaves: median(leaves), ms: median(ms.map((time, i) => time * IVY_LEAVES / leaves[i])) };
}

const ivyRow = (label, { leaves, ms }) => atMost(`${label} (${leaves} leaves)`, ms, 'ms', m.e / 4, 'E/4');
const [climbing, tenfold] = [timeIvy('sphere', 'scale=0.44'), timeIvy('sphere', 'scale=0.14', 'cell=0.41')];
console.log();
printTable([
  ['Ivy: growing and meshing LOD0, for 10,000 leaves', 'Figure', 'Target', 'Result'],
  ivyRow('Regrown from 13 strokes on the sphere', timeIvy('sphere', 'scale=0.5', ...strokes)),
  ivyRow('Climbing the sphere from its foot', climbing),
  plainRow(`  time for a leaf at ${tenfold.leaves}, over that`, tenfold.ms / climbing.ms, 'x'),
  ivyRow('Climbing the box from its foot', timeIvy('box', 'scale=0.39')),
]);

console.log();
printTable(natureRows(ROUNDS, m.e));
console.log();
printTable(forestRows(m.e));
console.log();
printTable(projectRows(ROUNDS));

// Imported only now that ez-tree's stand-in for a document is gone.
const { webRows } = await import('./web.mjs');
console.log();
printTable(await webRows(ROUNDS));
