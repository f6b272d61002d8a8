// Finding one's way in a skeleton.
import type { Skeleton, Stem } from '@midori/wasm';
import { MathUtils, type Ray, Vector3 } from 'three/webgpu';

/** A place on a stem: its id, and the share of its length. */
export interface Spot {
  stem: string;
  at: number;
}

export interface Pick extends Spot {
  /** On the stem's axis, or on its leaf. */
  point: Vector3;
  /** From the ray's start. */
  distance: number;
}

/** Wood of this radius in pixels is easy to aim at. Thinner wood gives way to thicker wood nearby. */
const PLAIN_PIXELS = 3;
/** Each pixel of radius makes up for a miss of so many. */
const THICKNESS_WEIGHT = 3;
/** Of a leaf's length. */
const LEAF_RADIUS = 0.35;

export const pointsOf = ({ nodes }: Stem): Vector3[] => nodes.map(([x, y, z]) => new Vector3(x, y, z));

/** Metres along the stem to each node. As for an edit's `at`, a trunk's count from the ground. */
function distancesOf(stem: Stem): number[] {
  let sum = stem.parent === null ? Math.min(stem.nodes[0]?.[1] ?? 0, 0) : 0;
  return pointsOf(stem).map((point, i, all) => (sum += point.distanceTo(all[i - 1] ?? point)));
}

/** Of its length, at so many metres from its first node. */
function shareOf(stem: Stem, metres: number): number {
  const distances = distancesOf(stem);
  return MathUtils.clamp(((distances[0] ?? 0) + metres) / (distances.at(-1) || 1), 0, 1);
}

export function pointAt(stem: Stem, share: number): Vector3 {
  const [points, distances] = [pointsOf(stem), distancesOf(stem)];
  const wanted = Math.min(share, 1) * (distances.at(-1) ?? 0);
  const next = Math.max(distances.findIndex((distance) => distance >= wanted), 1);
  const [from = 0, to = 0] = distances.slice(next - 1);
  return new Vector3().lerpVectors(points[next - 1] as Vector3, points[next] as Vector3, (wanted - from) / (to - from || 1));
}

/** N, if the stem is the recipe's `limbs[N]`. */
export function drawnIndexOf(id: string): number | undefined {
  const digits = /(?:^|\/)d(\d+)$/.exec(id)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** A drawn limb is the same limb whichever wood it leaves. */
export function findStem({ stems }: Skeleton, id: string): Stem | undefined {
  const drawn = drawnIndexOf(id);
  return stems.find((stem) => (drawn === undefined ? stem.id === id : drawnIndexOf(stem.id) === drawn));
}

/** The ids of a stem and of all that it carries. */
export function carriedBy({ stems }: Skeleton, id: string): Set<string> {
  const ids = new Set([id]);
  for (const stem of stems) if (stem.parent !== null && ids.has(stem.parent)) ids.add(stem.id);
  return ids;
}

/** Where a stem leaves its parent. */
export function footOf(skeleton: Skeleton, { parent, attachment }: Stem): Spot | undefined {
  const stem = parent === null ? undefined : findStem(skeleton, parent);
  return stem && { stem: stem.id, at: shareOf(stem, attachment) };
}

export interface Aim {
  ray: Ray;
  /** The width of a pixel, a metre along the ray. */
  pixel: number;
  /** Pixels by which it may miss. */
  slack: number;
}

const nearest = (picks: Pick[]): Pick | undefined => picks.toSorted((a, b) => a.distance - b.distance)[0];

/** The nearest plain wood that the ray meets, or else the thickest that it passes. */
export function pickWood(stems: Stem[], { ray, pixel, slack }: Aim): Pick | undefined {
  const near: (Pick & { miss: number; radius: number; skin: number })[] = [];
  const [from, to, point] = [new Vector3(), new Vector3(), new Vector3()];
  for (const stem of stems.filter(({ soil }) => !soil)) {
    for (let i = 1; i < stem.nodes.length; i++) {
      const [first, second] = [stem.nodes[i - 1], stem.nodes[i]] as [Stem['nodes'][0], Stem['nodes'][0]];
      const apart = Math.sqrt(Math.max(ray.distanceSqToSegment(from.fromArray(first), to.fromArray(second), undefined, point), 0));
      const distance = point.distanceTo(ray.origin);
      const radius = (first[3] + second[3]) / 2 / (pixel * distance);
      const miss = apart / (pixel * distance) - radius;
      if (miss > slack) continue;
      const distances = distancesOf(stem);
      const at = Math.max((distances[i - 1] ?? 0) + point.distanceTo(from), 0) / (distances.at(-1) || 1);
      const skin = distance - Math.sqrt(Math.max((radius * pixel * distance) ** 2 - apart ** 2, 0));
      near.push({ stem: stem.id, at, point: point.clone(), distance, miss, radius, skin });
    }
  }
  const cost = ({ miss, radius }: (typeof near)[0]): number => miss - THICKNESS_WEIGHT * Math.min(radius, PLAIN_PIXELS);
  // By their bark and not their axes, since a root starts inside the trunk.
  const [met] = near.filter(({ miss, radius }) => miss <= 0 && radius >= PLAIN_PIXELS).toSorted((a, b) => a.skin - b.skin);
  // A thick stem is met by several of its pieces. The one under the ray says where.
  return near.filter(({ stem }) => !met || stem === met.stem).toSorted((a, b) => (met ? a.miss + a.radius - b.miss - b.radius : cost(a) - cost(b)))[0];
}

/** The stem of the nearest leaf that the ray meets. */
export function pickLeaf(skeleton: Skeleton, { ray }: Aim): Pick | undefined {
  const [foot, tip, point] = [new Vector3(), new Vector3(), new Vector3()];
  return nearest(skeleton.organs.flatMap(({ stem, attachment, position, axis, size }) => {
    tip.fromArray(axis).multiplyScalar(size).add(foot.fromArray(position));
    const bearer = ray.distanceSqToSegment(foot, tip, undefined, point) <= (LEAF_RADIUS * size) ** 2 && findStem(skeleton, stem);
    return bearer ? [{ stem, at: shareOf(bearer, attachment), point: point.clone(), distance: point.distanceTo(ray.origin) }] : [];
  }));
}
