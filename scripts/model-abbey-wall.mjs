// Models the ruin that examples/recipes/abbey-oak.toml grows against, a stone at a time:
//   node scripts/model-abbey-wall.mjs > examples/recipes/abbey-wall.obj
// It runs along X and stands on y = 0, in metres.
const THICKNESS = 1, COURSE = 0.48, FRAME = 0.36, JOINT = 0.035;
/** The broken top, as x and height. */
const SKYLINE = [[-11, 0.5], [-10.3, 4], [-9.5, 7.6], [-8, 9.6], [-6.6, 10.3], [-4.8, 9.6], [-3.4, 7.4], [-2, 6], [0.8, 6.3], [2.5, 8], [5, 9.2], [7, 8.6], [8.6, 5], [10.4, 2.2], [11.6, 0.5]];
/** Each arch is pointed, and starts to curve at its `spring`. */
const OPENINGS = [{ x: -6.6, half: 0.95, sill: 6 * COURSE, spring: 14 * COURSE }, { x: -0.6, half: 1.15, sill: 0, spring: 5 * COURSE }];

let seed = 7, vertexCount = 0;
const between = (low, high) => low + (high - low) * (seed = seed * 16807 % 2147483647) / 2147483647;

/** A block with this outline, from z = back to z = front. It narrows toward both faces, which shows the joints. */
function stone(outline, back = -THICKNESS / 2, front = THICKNESS / 2) {
  const middle = [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / 4);
  const ring = (z, joint) => outline.map((corner) => [...corner.map((at, axis) => at + Math.sign(middle[axis] - at) * joint * between(0.5, 1.5)), z + joint * between(-0.5, 0.5)]);
  for (const point of [...ring(back - between(0, 0.07), JOINT), ...ring((back + front) / 2, 0), ...ring(front + between(0, 0.07), JOINT)]) {
    console.log('v', ...point.map((at) => String(Number(at.toFixed(2)))));
  }
  const bands = [0, 4].flatMap((first) => [0, 1, 2, 3].map((i) => [i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4].map((corner) => first + corner)));
  for (const face of [[3, 2, 1, 0], ...bands, [8, 9, 10, 11]]) console.log('f', ...face.map((corner) => String(vertexCount + corner + 1)));
  vertexCount += 12;
}

const box = (left, right, low, high) => [[left, low], [right, low], [right, high], [left, high]];

function skylineAt(x) {
  const next = SKYLINE.findIndex(([at]) => at > x);
  if (next < 1) return 0;
  const [[x0, y0], [x1, y1]] = SKYLINE.slice(next - 1);
  return y0 + (y1 - y0) * (x - x0) / (x1 - x0);
}

/** Half the width that the courses leave, to the middle of the opening's frame. */
function gapAt({ half, spring }, y) {
  const rise = Math.max(y - spring, 0), radius = 2 * half + FRAME / 2;
  return Math.max(Math.sqrt(Math.max(radius ** 2 - rise ** 2, 0)) - half, 0);
}

function layCourse(low, high) {
  const cut = OPENINGS.filter((opening) => low > opening.sill - 0.01 && gapAt(opening, low) > 0);
  const sides = cut.flatMap((opening) => [-1, 1].map((side) => [low, high].map((y) => opening.x + side * gapAt(opening, y))));
  const ends = [[-11.2, -11.2], ...sides, [11.6, 11.6]];
  const plinth = low < COURSE ? 0.12 : 0;
  for (let run = 0; run < ends.length; run += 2) {
    for (let left = ends[run], last = ends[run + 1]; left !== last;) {
      const x = left[0] + between(0.7, 1.4), right = x > last[0] - 0.5 ? last : [x, x];
      const stands = low < Math.min(skylineAt(left[0] + 0.2), skylineAt(right[0] - 0.2)) - between(0, 0.4);
      if (stands) stone([[left[0], low], [right[0], low], [right[1], high], [left[1], high]], -THICKNESS / 2 - plinth, THICKNESS / 2 + plinth);
      left = right;
    }
  }
}

function frame({ x, half, sill, spring }) {
  const depth = THICKNESS / 2 + 0.12, voussoirs = 5;
  if (sill) stone(box(x - half - FRAME, x + half + FRAME, sill - 0.2, sill + 0.04), -depth - 0.08, depth + 0.08);
  for (const side of [-1, 1]) {
    const place = (outline) => stone((side < 0 ? outline.reverse() : outline).map(([across, y]) => [x + side * across, y]), -depth, depth);
    for (let y = sill, long = 0; y < spring - 0.01; y += COURSE, long = 0.2 - long) place(box(half, half + FRAME + long, y, y + COURSE));
    const onArch = (radius, step) => {
      const angle = Math.acos(half / radius) * step / voussoirs;
      return [radius * Math.cos(angle) - half, spring + radius * Math.sin(angle)];
    };
    for (let i = 0; i < voussoirs; i++) place([onArch(2 * half, i), onArch(2 * half + FRAME, i), onArch(2 * half + FRAME, i + 1), onArch(2 * half, i + 1)]);
  }
}

function buttress(x, courses) {
  for (let i = 0; i < courses; i++) stone(box(x - 0.42, x + 0.42, i * COURSE, (i + 1) * COURSE), THICKNESS / 2, THICKNESS / 2 + 1.2 - 0.35 * Math.floor(3 * i / courses));
}

console.log('# A ruined abbey wall, written by scripts/model-abbey-wall.mjs');
for (let course = 0; course < 21; course++) layCourse(course * COURSE, (course + 1) * COURSE);
OPENINGS.forEach(frame);
buttress(-9.2, 13);
buttress(-3.6, 9);
for (const [x, z] of [[9.3, 1.3], [10.6, 2], [11.4, 0.9], [-7.4, 1.6], [-11.3, 1.1]]) stone(box(x, x + between(0.5, 0.9), -0.08, between(0.25, 0.42)), z, z + 0.5);
// The flags of the path to the door.
for (let z = -0.4; z < 9; z += 0.86) {
  const joint = OPENINGS[1].x + between(-0.4, 0.4), edges = [OPENINGS[1].x - between(0.85, 1.1), joint, OPENINGS[1].x + between(0.85, 1.1)];
  for (const i of [0, 1]) stone(box(edges[i] + 0.02, edges[i + 1] - 0.02, -0.08, between(0.06, 0.09)), z, z + 0.72);
}
