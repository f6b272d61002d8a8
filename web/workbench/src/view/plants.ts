// One plant, or a grid of variants.
import type { PlantData } from '@midori/wasm';
import { type PlantLOD, type Wind, createLOD } from '@midori/wasm/three-webgpu';
import { Box3, Group, Mesh, MeshBasicNodeMaterial, type NodeMaterial, type Ray, Vector3 } from 'three/webgpu';
import { options } from '../options';

const WIRE_COLORS = { bark: 0x3a2412, foliage: 0x0d3d1a };
/** Between the middles of variants, in widths of the widest. */
const GRID_PITCH = 1.15;

const isWood = ({ userData }: NodeMaterial): boolean => userData.role === 'bark' || userData.role === 'deadwood';

const boundsOf = ({ boundsMin, boundsMax }: PlantData): Box3 => new Box3(new Vector3(...boundsMin), new Vector3(...boundsMax));

export class Plants extends Group {
  readonly lods: PlantLOD[] = [];
  readonly bounds = new Box3();
  /** Around each. */
  boxes: Box3[] = [];
  readonly #wires = new WeakMap<NodeMaterial, NodeMaterial>();
  #isIvy = false;

  constructor(private readonly wind: Wind) {
    super();
  }

  show(plants: PlantData[], keepsMaps: boolean): void {
    const isIvy = plants[0]?.ivy !== undefined;
    for (const lod of this.lods.splice(isIvy === this.#isIvy ? plants.length : 0)) lod.removeFromParent().dispose();
    this.#isIvy = isIvy;
    const side = Math.ceil(Math.sqrt(plants.length));
    const pitch = GRID_PITCH * Math.max(...plants.map((plant) => boundsOf(plant).getSize(new Vector3())).map(({ x, y, z }) => Math.max(x, z, y / 2)));
    this.bounds.makeEmpty();
    this.boxes = plants.map((plant, i) => {
      let lod = this.lods[i];
      if (!lod) this.add(lod = this.lods[i] = createLOD(plant, this.wind));
      else if (keepsMaps) lod.setShape(plant);
      else lod.setPlant(plant);
      lod.position.set((i % side) - (side - 1) / 2, 0, Math.floor(i / side) - (side - 1) / 2).multiplyScalar(pitch);
      return boundsOf(plant).translate(lod.position);
    });
    for (const box of this.boxes) this.bounds.union(box);
  }

  /** Of those whose boxes the ray meets, the one whose middle it comes nearest. */
  indexAlong(ray: Ray): number | undefined {
    const misses = this.boxes.map((box) => (ray.intersectsBox(box) ? ray.distanceToPoint(box.getCenter(new Vector3())) : Infinity));
    const least = Math.min(...misses);
    return least < Infinity ? misses.indexOf(least) : undefined;
  }

  #wireFor(material: NodeMaterial): NodeMaterial {
    const wire = this.#wires.get(material) ?? new MeshBasicNodeMaterial({ wireframe: true, positionNode: material.positionNode });
    this.#wires.set(material, wire);
    (wire as MeshBasicNodeMaterial).color.set(WIRE_COLORS[isWood(material) ? 'bark' : 'foliage']);
    wire.visible = material.visible;
    return wire;
  }

  applyOptions(): void {
    for (const lod of this.lods) {
      const materials = lod.materials as NodeMaterial[];
      lod.fixedLevel = options.level.value;
      for (const material of materials) material.visible = (isWood(material) ? options.bark : options.leaves).value;
      const drawn = options.wireframe.value ? materials.map((material) => this.#wireFor(material)) : materials;
      lod.traverse((object) => {
        if (object instanceof Mesh) Object.assign(object, { material: drawn, castShadow: !options.wireframe.value });
      });
    }
  }
}
