import { LessEqualCompare, LinearFilter, Vector3 } from 'three';
import type { World } from '../world/world';
import { DepthMap, type Stage } from './depth-map';
import { TO_SUN } from './environment';
import { type Part, Pass, View } from './part';

const SIZE = 2048;
/** Metres from the middle of the near map to its edge, for an eye on the ground. */
const NEAR_RADIUS = 72;
const FAR_RATIO = 7;
/** Past this many doublings a texel is as large as a tree, and the canopy image does as well. */
const MAX_DOUBLINGS = 2;

/** Two shadow maps ahead of the eye. The sun stands still, so most frames redraw neither. */
export class Shadows {
  private readonly maps = [0, 1].map(() => new DepthMap(SIZE, TO_SUN, Pass.shadow));

  constructor(
    private readonly stage: Stage,
    private readonly world: World,
  ) {
    const { uniforms } = stage.environment;
    const [near, far] = this.maps;
    for (const { texture } of this.maps) {
      texture.compareFunction = LessEqualCompare;
      texture.minFilter = texture.magFilter = LinearFilter;
    }
    uniforms.nearShadowMap.value = near.texture;
    uniforms.nearShadowMatrix.value = near.matrix;
    uniforms.farShadowMap.value = far.texture;
    uniforms.farShadowMatrix.value = far.matrix;
  }

  update(view: View, parts: Part[]): void {
    const ahead = view.camera.getWorldDirection(new Vector3()).setY(0);
    const aloft = Math.min(view.clearance, this.world.network.distanceToBridge(view.eye));
    const doublings = Math.min(Math.floor(Math.log2(1 + aloft / 60)), MAX_DOUBLINGS);
    this.maps.forEach((map, i) => {
      const radius = NEAR_RADIUS * FAR_RATIO ** i * 2 ** doublings;
      const centre = view.eye.clone().addScaledVector(ahead, 0.6 * radius);
      // Near the ground the eye's own height serves better: it may be on a bridge or in a tunnel.
      if (doublings > 0) centre.y = this.world.surfaceAt(centre.x, centre.z);
      if (!map.aim(centre, radius, 8 * radius, view.revision)) return;
      const sun = new View(map.camera, view.clearance, view.revision);
      for (const part of parts) part.updateShadow?.(sun);
      map.draw(this.stage);
    });
  }
}
