// Models the crag that examples/recipes/cliff-pine.toml stands on, as columns of jointed rock:
//   node scripts/model-cliff.mjs > examples/recipes/cliff.obj
// Its top is y = 0 at the origin, and its face looks toward -X. It is in metres.
const DEPTH = 4.6, CELL = 1.35, WEAR = 0.22, OVERHANG = 0.16;

let seed = 11, vertexCount = 0;
const between = (low, high) => low + (high - low) * (seed = seed * 16807 % 2147483647) / 2147483647;

/** Sheer toward the sea, and a ramp inland. */
function heightAt(x, z) {
  const seaward = Math.max(-x - 0.9, 0), inland = Math.max(x - 1.4, 0), aside = Math.max(Math.abs(z) - 1.2, 0);
  return -9 * seaward - 0.08 * inland - 0.08 * inland ** 2 - 0.75 * aside ** 2;
}

/** A worn block of five to seven sides, whose top slopes inland by `dip`. */
function block(x, z, radius, low, high, dip) {
  const sides = Math.floor(between(5, 8)), turn = between(0, 7);
  const outline = Array.from({ length: sides }, (_, i) => [turn + 2 * Math.PI * (i + between(-0.3, 0.3)) / sides, radius * between(0.85, 1.15)]);
  const worn = Math.min(WEAR, (high - low) / 3);
  for (const [y, wear] of [[low, low > -DEPTH ? worn : 0], [low + worn, 0], [high - worn, 0], [high, worn]]) {
    for (const [angle, reach] of outline) {
      const out = reach - wear * between(0.4, 1.6) + between(-0.1, 0.1), across = out * Math.cos(angle);
      const point = [x + across - OVERHANG * y, Math.max(y - dip * across, -DEPTH) + (y > low && y < high ? between(-0.3, 0.3) * worn : 0), z + out * Math.sin(angle)];
      console.log('v', ...point.map((at) => String(Number(at.toFixed(2)))));
    }
  }
  const ring = (index) => outline.map((_, i) => index * sides + i);
  const bands = [0, 1, 2].flatMap((index) => ring(index).map((here, i) => [here, here + sides, ring(index + 1)[(i + 1) % sides], ring(index)[(i + 1) % sides]]));
  for (const face of [ring(0), ...bands, ring(3).reverse()]) console.log('f', ...face.map((corner) => String(vertexCount + corner + 1)));
  vertexCount += 4 * sides;
}

console.log('# A crag, written by scripts/model-cliff.mjs');
block(0, 0, 1.7, -1.1, 0, 0); // the ledge that the tree stands on
for (let row = -3; row <= 3; row++) {
  for (let column = -2; column <= 5; column++) {
    const x = (column + between(-0.3, 0.3)) * CELL, z = (row + between(-0.3, 0.3)) * CELL;
    for (let top = heightAt(x, z) - between(0.25, 0.6); top > 0.3 - DEPTH;) {
      const bottom = Math.max(top - between(1.2, 3.4), -DEPTH);
      block(x + between(-0.15, 0.15), z + between(-0.15, 0.15), CELL * between(0.65, 0.95), bottom, top, bottom > -DEPTH ? between(0, 0.3) : 0);
      top = bottom > -DEPTH ? bottom + 2 * WEAR : bottom;
    }
  }
}
