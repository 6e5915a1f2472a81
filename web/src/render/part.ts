import { type Camera, Frustum, Matrix4, type Object3D, Vector3 } from 'three';

/** Three's layers: which passes draw an object, besides the picture itself. */
export const Pass = { picture: 0, shadow: 1, obstacle: 2, tiledGround: 3 } as const;

/** The order of drawing: what hides most goes first, so that less is shaded. */
export const Order = {
  tiles: 0,
  nearTrees: 1,
  ground: 2,
  cover: 3,
  farTrees: 4,
  surround: 5,
  sky: 6,
} as const;

/** Where one pass looks from. */
export class View {
  readonly frustum = new Frustum();
  readonly eye = new Vector3();

  constructor(
    readonly camera: Camera,
    /** Metres from the eye to the nearest ground. */
    readonly clearance: number,
    /** Changes whenever the tiles or parts on show do. */
    readonly revision: number,
  ) {
    camera.updateMatrixWorld();
    this.eye.setFromMatrixPosition(camera.matrixWorld);
    this.frustum.setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
  }
}

/** Something that the viewer draws. */
export interface Part {
  readonly object: Object3D;
  /** Chooses what the picture shows from this view. */
  update?(view: View): void;
  /** Chooses what casts shadows into the sun's view. */
  updateShadow?(sun: View): void;
}
