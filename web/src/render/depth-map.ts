import {
  DepthTexture,
  Matrix4,
  Mesh,
  type Object3D,
  OrthographicCamera,
  RedFormat,
  type Scene,
  ShaderMaterial,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Environment } from './environment';

/** What a pass draws, and with what. */
export interface Stage {
  renderer: WebGLRenderer;
  scene: Scene;
  environment: Environment;
}

const CLIP_TO_TEXTURE = new Matrix4().makeScale(0.5, 0.5, 0.5).setPosition(0.5, 0.5, 0.5);

/** The depth of one pass's objects in a box, seen from a fixed direction; redrawn only when stale. */
export class DepthMap {
  readonly camera = new OrthographicCamera();
  readonly texture: DepthTexture;
  /** From the world to the texture's coordinates and depth. */
  readonly matrix = new Matrix4();
  private readonly target: WebGLRenderTarget;
  private readonly centre = new Vector3(Infinity, 0, 0);
  private revision = -1;

  constructor(
    private readonly size: number,
    from: Vector3,
    pass: number,
  ) {
    this.texture = new DepthTexture(size, size);
    this.target = new WebGLRenderTarget(size, size, {
      depthTexture: this.texture,
      format: RedFormat,
    });
    this.camera.layers.set(pass);
    this.camera.up.set(0, 0, -1);
    this.camera.lookAt(from.clone().negate());
  }

  /**
   * Moves the box if the centre has strayed by an eighth of the radius, or if the radius or the
   * scene's revision has changed. True if it did, and needs drawing.
   */
  aim(centre: Vector3, radius: number, depth: number, revision: number): boolean {
    const { camera } = this;
    if (
      revision === this.revision &&
      radius === camera.right &&
      centre.distanceTo(this.centre) < radius / 8
    ) {
      return false;
    }
    this.revision = revision;
    this.centre.copy(centre);
    // Moving by whole texels keeps edges from crawling.
    const texel = (2 * radius) / this.size;
    camera.position.copy(centre).applyQuaternion(camera.quaternion.clone().invert());
    camera.position
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyQuaternion(camera.quaternion);
    Object.assign(camera, {
      left: -radius,
      right: radius,
      bottom: -radius,
      top: radius,
      near: -depth,
      far: depth,
    });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.matrix
      .copy(CLIP_TO_TEXTURE)
      .multiply(camera.projectionMatrix)
      .multiply(camera.matrixWorldInverse);
    return true;
  }

  draw({ renderer, scene, environment }: Stage): void {
    const swapped = new Map<Mesh, ShaderMaterial>();
    scene.traverseVisible((object: Object3D) => {
      if (
        object instanceof Mesh &&
        object.layers.test(this.camera.layers) &&
        object.material instanceof ShaderMaterial
      ) {
        swapped.set(object as Mesh, object.material);
        object.material = environment.depthTwin(object.material);
      }
    });
    renderer.setRenderTarget(this.target);
    renderer.render(scene, this.camera);
    renderer.setRenderTarget(null);
    for (const [mesh, material] of swapped) mesh.material = material;
  }
}
