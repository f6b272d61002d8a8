// Builds a BVH over one mesh with Midori and with three-mesh-bvh, each on one thread.
import { execFileSync } from 'node:child_process';
import { TorusKnotGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

function timePeer(geometry) {
  const copy = geometry.clone(); // the build reorders its indices
  const start = performance.now();
  new MeshBVH(copy);
  return performance.now() - start;
}

const knot = (size) => new TorusKnotGeometry(0.65, 0.26, 2000 * size, 125);

function timeMidori(program, rounds, geometry) {
  const { position } = geometry.attributes;
  const args = [`${position.count}`, `${geometry.index.count / 3}`];
  const input = Buffer.concat(
    [position.array, geometry.index.array].map((array) => Buffer.from(array.buffer)));
  return Array.from({ length: rounds }, () => Number(execFileSync(program, args, { input, encoding: 'utf8' })));
}

/** Milliseconds for each round. Midori starts cold each time; the peer is warm. */
export function timeBvh(program, rounds) {
  const geometry = knot(1);
  timePeer(geometry);
  return {
    triangles: geometry.index.count / 3,
    peer: Array.from({ length: rounds }, () => timePeer(geometry)),
    midori: timeMidori(program, rounds, geometry),
    tenfold: timeMidori(program, rounds, knot(10)),
  };
}
