// Models the headland that examples/recipes/cliff-pine.toml stands on:
//   node scripts/model-cliff.mjs > examples/recipes/cliff.obj
// Its top is y = 0 at the origin, and its face looks toward -X. It is in metres.
const DEPTH = 4.6, SPOKES = 72, TOP_RINGS = 9, BEDS = 5, DIP = 0.07;

let seed = 11;
const between = (low, high) => low + (high - low) * (seed = seed * 16807 % 2147483647) / 2147483647;
const swell = (x, z) => 0.5 * Math.sin(1.3 * x + 0.7 * z) + 0.3 * Math.sin(2.1 * z - 1.7 * x + 1) + 0.2 * Math.sin(3.9 * x + 3.1 * z);

/** How far the brink is from the tree: near to seaward, and far inland. */
const brinkAt = (angle) => 2.1 + 0.7 * (1 + Math.cos(angle)) + 0.55 * (1 + Math.cos(angle)) ** 2;

/** A bed of rock is jointed into blocks, each of which stands out or back as a whole. */
function joints(width) {
  const blocks = [];
  while (blocks.length < SPOKES) {
    const out = between(-0.24, 0.24), tilt = between(-0.05, 0.05), rise = between(-0.4, 0.4);
    for (let i = Math.floor(between(2, width)); i > 0; i--) blocks.push({ out: out + tilt * i + between(-0.03, 0.03), rise });
  }
  return blocks;
}

const angles = Array.from({ length: SPOKES }, (_, i) => 2 * Math.PI * (i + between(-0.48, 0.48)) / SPOKES);
const clefts = joints(5), rings = [];

/** A point so far out along a spoke, and so far under the top, which falls away inland. */
function pointAt(spoke, reach, under) {
  const x = reach * Math.cos(angles[spoke]), z = reach * Math.sin(angles[spoke]);
  const top = -DIP * Math.max(x, 0) - 0.02 * Math.max(x - 1, 0) ** 2 - 0.035 * z * z + 0.12 * swell(x, z) * Math.min(reach / 2, 1);
  return [x, top - under * (DEPTH + top) / DEPTH, z];
}

let blocks = joints(7);
for (let ring = 1; ring <= TOP_RINGS; ring++) {
  const share = ring / TOP_RINGS;
  rings.push(angles.map((angle, i) => pointAt(i, share * brinkAt(angle) + share ** 3 * (blocks[i].out + 1.9 * clefts[i].out), 0.16 * share ** 8)));
}
for (let bed = 0; bed < BEDS; bed++) {
  for (const [down, wear] of [[0.14, 0.16], [0.2, 0], [0.94, 0], [1, 0.14]]) {
    const own = blocks, isLast = bed === BEDS - 1 && down === 1;
    rings.push(angles.map((angle, i) => {
      const under = isLast ? DEPTH : 0.2 + (DEPTH - 0.4) * (bed + down) / BEDS + 0.3 * own[i].rise + 0.8 * clefts[i].rise * (bed + down) / BEDS;
      const batter = (0.04 + 0.1 * (1 + Math.cos(angle))) * under + 0.012 * under ** 2;
      return pointAt(i, brinkAt(angle) + 0.12 + batter + own[i].out + 1.9 * clefts[i].out - wear, under);
    }));
  }
  blocks = joints(6);
}

console.log('# A headland, written by scripts/model-cliff.mjs');
for (const point of [[0, 0, 0], ...rings.flat()]) console.log('v', ...point.map((at) => String(Number(at.toFixed(2)))));
const corner = (ring, spoke) => String(2 + ring * SPOKES + spoke % SPOKES);
for (let i = 0; i < SPOKES; i++) {
  console.log('f 1', corner(0, i + 1), corner(0, i));
  for (let ring = 1; ring < rings.length; ring++) console.log('f', corner(ring - 1, i), corner(ring - 1, i + 1), corner(ring, i + 1), corner(ring, i));
}
