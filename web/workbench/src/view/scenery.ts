// The sky, the sun and the ground.
import { cameraPosition, color, dot, fog, mix, normalize, positionWorld, positionWorldDirection, smoothstep, texture, uniform } from 'three/tsl';
import {
  CircleGeometry, DataTexture, DirectionalLight, HemisphereLight, LinearFilter, LinearMipmapLinearFilter, Mesh,
  MeshLambertNodeMaterial, type Node, RepeatWrapping, type Scene, type Sphere, Vector3,
} from 'three/webgpu';

const TOWARD_SUN = new Vector3(0.66, 0.68, 0.4).normalize();
const UP = new Vector3(0, 1, 0);
const [ZENITH, HORIZON, GLARE] = [color(0x4f8ede), color(0xdce9f2), color(0xfff3dc)];
const [LUSH, DRY] = [color(0x737f58), color(0x8d8d6c)];
/** The shadow map's side, over the view's height. */
const SHADOW_DETAIL = 2.5;
const MOST_SHADOW_PIXELS = 4096;
/** In radii of the subject: where haze begins, and where it hides the ground's edge. */
const [HAZE_FROM, HAZE_TO] = [7, 40];
const NOISE_PIXELS = 128;

function skyToward(direction: Node<'vec3'>): Node<'vec3'> {
  const glare = dot(direction, uniform(TOWARD_SUN)).max(0).pow(24);
  return mix(mix(HORIZON, ZENITH, smoothstep(0, 1, direction.y.max(0).pow(0.55).mul(1.15))), GLARE, glare);
}

/** The same on every visit. */
function noiseMap(): DataTexture {
  let state = 1;
  const map = new DataTexture(Uint8Array.from({ length: 4 * NOISE_PIXELS ** 2 }, () => (state = (state * 48271) % 0x7fffffff) >> 8), NOISE_PIXELS, NOISE_PIXELS);
  return Object.assign(map, {
    wrapS: RepeatWrapping, wrapT: RepeatWrapping, magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter, generateMipmaps: true, needsUpdate: true,
  });
}

export class Scenery {
  readonly #sun = new DirectionalLight(0xfff1dc, 3.6);
  readonly #radius = uniform(1);
  readonly #ground: Mesh;
  readonly #middle = new Vector3();
  readonly #normal = UP.clone();

  constructor(scene: Scene) {
    const noise = noiseMap();
    const at = positionWorld.xz.div(this.#radius);
    const patches = texture(noise, at.mul(0.011)).r.add(texture(noise, at.mul(0.047).yx).g).mul(0.5);
    const grain = texture(noise, at.mul(0.6)).b.mul(0.3).add(0.85);
    this.#ground = new Mesh(new CircleGeometry(2 * HAZE_TO).rotateX(-Math.PI / 2), new MeshLambertNodeMaterial({ colorNode: mix(LUSH, DRY, patches).mul(grain) }));
    this.#ground.receiveShadow = true;

    this.#sun.castShadow = true;
    this.#sun.shadow.bias = -0.0005;
    this.#sun.shadow.radius = 2;
    this.#sun.shadow.intensity = 0.9;
    scene.add(this.#sun, this.#sun.target, this.#ground, new HemisphereLight(0xd5e4ff, 0x9a9678, 1.9));
    scene.backgroundNode = skyToward(positionWorldDirection);
    const outward = positionWorld.sub(uniform(this.#ground.position)).xz.length().div(this.#radius);
    scene.fogNode = fog(skyToward(normalize(positionWorld.sub(cameraPosition))), smoothstep(HAZE_FROM, HAZE_TO, outward).sqrt());
  }

  suit(viewPixels: number): void {
    this.#sun.shadow.mapSize.setScalar(Math.min(2 ** Math.round(Math.log2(SHADOW_DETAIL * viewPixels)), MOST_SHADOW_PIXELS));
  }

  /** Lays the ground under a subject, with a grain to suit its size. */
  surround({ center, radius }: Sphere, floor: number): void {
    this.#radius.value = radius;
    this.#middle.set(center.x, floor, center.z);
    this.#ground.scale.setScalar(radius);
    this.tilt(this.#normal);
  }

  /** Slopes the ground, about the point under the origin. */
  tilt(normal: Vector3): void {
    const { x, y, z } = this.#middle;
    this.#normal.copy(normal);
    this.#ground.quaternion.setFromUnitVectors(UP, normal);
    this.#ground.position.set(x, y - (normal.x * x + normal.z * z) / normal.y, z);
  }

  /** Gives it the whole shadow map. */
  light({ center, radius }: Sphere): void {
    this.#sun.target.position.copy(center);
    this.#sun.position.copy(center).addScaledVector(TOWARD_SUN, 2 * radius);
    this.#sun.shadow.normalBias = (4 * radius) / this.#sun.shadow.mapSize.x;
    const { camera } = this.#sun.shadow;
    Object.assign(camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: radius / 2, far: 6 * radius });
    camera.updateProjectionMatrix();
  }
}
