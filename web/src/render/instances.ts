import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Material,
  Mesh,
} from 'three';

/** One shape drawn many times in one call. Each copy gets four numbers, as `vec4 instance`. */
export class Instances extends Mesh<InstancedBufferGeometry> {
  private values = new Float32Array(4 * 256);
  private used = 0;

  constructor(shape: BufferGeometry, material: Material) {
    super(new InstancedBufferGeometry(), material);
    this.geometry.setIndex(shape.index);
    Object.assign(this.geometry.attributes, shape.attributes);
    this.frustumCulled = false;
    this.commit();
  }

  push(a: number, b = 0, c = 0, d = 0): void {
    if (this.used === this.values.length) {
      const grown = new Float32Array(2 * this.used);
      grown.set(this.values);
      this.values = grown;
    }
    const { values } = this;
    values[this.used++] = a;
    values[this.used++] = b;
    values[this.used++] = c;
    values[this.used++] = d;
  }

  /** Replaces what is drawn with the copies pushed since the last commit. */
  commit(): void {
    const { geometry, values, used } = this;
    const attribute = geometry.attributes.instance as InstancedBufferAttribute | undefined;
    if (attribute?.array === values) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, used);
      attribute.needsUpdate = true;
    } else {
      // Three remembers a geometry's capacity until it is disposed of.
      geometry.dispose();
      geometry.setAttribute(
        'instance',
        new InstancedBufferAttribute(values, 4).setUsage(DynamicDrawUsage),
      );
    }
    geometry.instanceCount = used / 4;
    this.visible = used > 0;
    this.used = 0;
  }
}
