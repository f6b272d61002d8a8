// The model that an ivy grows on, or a tree around.
import type { Mesh as HostMesh } from '@midori/wasm';
import { Box3, BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshStandardNodeMaterial } from 'three/webgpu';

export const STONE = 0xa9a396;

export class HostModel extends Mesh {
  readonly bounds = new Box3();
  override castShadow = true;
  override receiveShadow = true;
  #shown?: HostMesh;

  constructor() {
    super(undefined, new MeshStandardNodeMaterial({ color: STONE, roughness: 0.9, side: DoubleSide }));
  }

  show(mesh: HostMesh | undefined): void {
    this.visible = mesh !== undefined;
    if (!mesh || mesh === this.#shown) return;
    this.#shown = mesh;
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(mesh.indices, 1))
      .setAttribute('position', new BufferAttribute(mesh.positions, 3))
      .setAttribute('normal', new BufferAttribute(mesh.normals, 3));
    this.bounds.setFromArray(mesh.positions);
  }
}
