// Whole runs of `midori nature`, on all cores, each into a new folder.
import fs from 'node:fs';
import path from 'node:path';
import {
  atMost, build, inScratchFolder, median, numbersFrom, plainRow,
} from './support.mjs';

const PACKAGE_COST = 1.5; // over E
const LARGE_MAPS_MS = 1500;
const MILLION_COST = 1.5; // over just writing the files
const LINEAR = 12; // the most that ten times the area may cost
const MILLION_SIDE = 200; // metres of meadow that hold a little over a million instances
const NO_LIMITS = ['mobile', 'console'].flatMap((profile) => ['tile', 'chunk'].flatMap(
  (limit) => ['--set', `profiles.${profile}.max_instances_per_${limit}=100000000`]));

/** Milliseconds for this machine just to store the package's files. */
function writeFloor(from, to) {
  const { written_files: files } = JSON.parse(fs.readFileSync(path.join(from, 'midori_nature.json')));
  const contents = files.map((file) => fs.readFileSync(path.join(from, file.path)));
  const start = performance.now();
  contents.forEach((bytes, i) => fs.writeFileSync(path.join(to, `${i}`), bytes));
  return performance.now() - start;
}

function run(patch, flags) {
  return inScratchFolder((folder) => {
    const output = path.join(folder, 'package');
    const [ms, mib] = numbersFrom(
      'measure_process', path.join(build, 'midori'), 'nature', '--quiet', '-p', patch, '-o', output, ...flags);
    const { scatter } = JSON.parse(fs.readFileSync(path.join(output, 'midori_nature.json')));
    const instances = (scatter.regions ?? scatter.binary_files).reduce((sum, file) => sum + file.instance_count, 0);
    return { ms, mib, instances, floor: writeFloor(output, folder) };
  });
}

function medians(rounds, patch, ...flags) {
  const runs = Array.from({ length: rounds }, () => run(patch, flags));
  return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((r) => r[key]))]));
}

/** `e` is ez-tree's time, in milliseconds. */
export function natureRows(rounds, e) {
  const small = (patch) => medians(3 * rounds, patch);
  const maps = (patch) => medians(3, patch, '--map-resolution', '2049');
  const field = (side, ...flags) => medians(3, 'meadow', '--set', `patch.size=${side}`, ...NO_LIMITS, ...flags);
  const counted = (label, { instances }) => `${label}, ${instances.toLocaleString('en')} instances`;
  const packageRow = (label, figures) =>
    atMost(counted(label, figures), figures.ms, 'ms', PACKAGE_COST * e, `${PACKAGE_COST} E`);
  const millionRows = (label, figures) => [
    atMost(counted(label, figures), figures.ms, 'ms', MILLION_COST * figures.floor, `${MILLION_COST} x writing`),
    plainRow('  just writing its files', figures.floor, 'ms'),
    plainRow('  peak memory', figures.mib, 'MiB'),
  ];
  const [forest, meadow, scrub] = ['temperate_forest_floor', 'meadow', 'arid_scrub'].map(small);
  const million = field(MILLION_SIDE);
  const classic = field(MILLION_SIDE, '--layout', 'classic');
  const tenfold = field(MILLION_SIDE * Math.sqrt(10));
  return [
    ['Nature packages, on all cores', 'Figure', 'Target', 'Result'],
    packageRow('temperate_forest_floor', forest),
    plainRow('  just writing its files', forest.floor, 'ms'),
    packageRow('meadow', meadow),
    packageRow('arid_scrub', scrub),
    plainRow('woodland, with five trees', medians(rounds, 'woodland').ms, 'ms'),
    atMost('Maps of 2049 pixels: temperate_forest_floor', maps('temperate_forest_floor').ms, 'ms', LARGE_MAPS_MS),
    atMost('  arid_scrub, with cracks and a ground albedo', maps('arid_scrub').ms, 'ms', LARGE_MAPS_MS),
    ...millionRows(`${MILLION_SIDE} m of meadow, classic`, classic),
    ...millionRows(`${MILLION_SIDE} m of meadow, compact`, million),
    atMost('  time at ten times the area, over that', tenfold.ms / million.ms, 'x', LINEAR, 'linear'),
    atMost('  memory likewise', tenfold.mib / million.mib, 'x', LINEAR, 'linear'),
  ];
}
