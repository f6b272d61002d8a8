// Checks the rules of docs/architecture.md that a compiler does not: includes point one way, only
// cli/system/ calls the operating system, no files call one another in a circle, and SIMD kernels'
// names differ. It reads the objects in build/.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

const LAYERS = [
  'base', 'adapters', 'fields', 'geometry', 'recipe', 'plant', 'texture', 'kit', 'growers', 'mesh',
  'scene', 'preview', 'export', 'delivery', 'terrain', 'scatter', 'package', 'api', 'job', 'project',
];
/** Pairs that know nothing of each other, though their order would let them. */
const STRANGERS = [['mesh', 'growers'], ['preview', 'growers'], ['export', 'growers'], ['export', 'plant'], ['export', 'kit'],
  ['export', 'mesh'], ['preview', 'mesh'], ['preview', 'plant'], ['scatter', 'growers'], ['scatter', 'mesh']];

const sourcesIn = (folder) => fs.readdirSync(folder, { recursive: true }).filter((path) => /\.(c|h|cpp)$/.test(path)).map((path) => `${folder}/${path}`);

function wrongIncludes(path) {
  const own = path.split('/')[1];
  if (!LAYERS.includes(own)) return [`${path}: its folder has no place among the layers`];
  return [...fs.readFileSync(path, 'utf8').matchAll(/^#include "((\w+)\/.*)"/gm)]
    .filter(([, , layer]) => LAYERS.indexOf(layer) > LAYERS.indexOf(own) || STRANGERS.some(([a, b]) => a === own && b === layer))
    .map(([, header]) => `${path} includes ${header}`);
}

/** These would not build for Windows, or would not take its paths. */
function systemCalls(path) {
  if (path.startsWith('cli/system/')) return [];
  const calls = /<(unistd|dirent|fcntl|signal|sys\/\w+)\.h>|\b(fopen|remove|rename|realpath)\(/g;
  return [...fs.readFileSync(path, 'utf8').matchAll(calls)].map(([call]) => `${path} has ${call}; use cli/system/system.h`);
}

/** For each source file, the files whose functions it calls. */
function callGraph(paths) {
  const objects = paths.map((path) => `build/CMakeFiles/${path.startsWith('cli') ? 'cli' : 'midori'}_objects.dir/${path}.o`);
  const symbols = [...execFileSync('nm', ['-AgP', ...objects.filter((path) => fs.existsSync(path))], { encoding: 'utf8', maxBuffer: 1 << 28 })
    .matchAll(/\.dir\/(.*)\.o: (\S+) ([TU])/g)];
  const homes = new Map(symbols.filter((row) => row[3] === 'T').map(([, path, name]) => [name, path]));
  const graph = new Map(paths.map((path) => [path, new Set()]));
  for (const [, path, name, type] of symbols) if (type === 'U' && homes.has(name)) graph.get(path).add(homes.get(name));
  return graph;
}

function circles(graph) {
  const reached = new Map([...graph].map(([path, called]) => {
    const all = new Set(called);
    for (const next of all) for (const further of graph.get(next)) all.add(further);
    return [path, all];
  }));
  const groups = [...reached].map(([path, all]) => [...all].filter((other) => reached.get(other).has(path)).sort().join(', '));
  return [...new Set(groups)].filter(Boolean).map((group) => `these call one another in a circle: ${group}`);
}

/** Clang gives even a static kernel a global symbol, so two of one name would not link. */
function namesakeKernels(paths) {
  const names = paths.flatMap((path) => [...fs.readFileSync(path, 'utf8').matchAll(/^WIDE(?:ST)?_KERNEL [^(]*?(\w+)\(/gm)].map(([, name]) => name));
  return names.filter((name, i) => names.indexOf(name) !== i).map((name) => `two SIMD kernels are called ${name}`);
}

const faults = [...namesakeKernels(sourcesIn('src')), ...sourcesIn('src').flatMap(wrongIncludes), ...sourcesIn('cli').flatMap(systemCalls),
  ...circles(callGraph([...sourcesIn('src'), ...sourcesIn('cli')]))];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
