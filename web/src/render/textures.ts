import {
  DataTexture,
  FloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  type PixelFormat,
  RedFormat,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
} from 'three';

/** Turns on mipmaps and anisotropic filtering; three lowers the degree to what the GPU has. */
export function filtered<T extends Texture>(texture: T, anisotropy = 8): T {
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = anisotropy;
  texture.needsUpdate = true;
  return texture;
}

export function repeating<T extends Texture>(texture: T): T {
  texture.wrapS = texture.wrapT = RepeatWrapping;
  return texture;
}

/** V is 0 at the image's top. */
export function colourTexture(image: ImageBitmap, anisotropy?: number): Texture {
  const texture = filtered(new Texture(image), anisotropy);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

/** Exact values, for texelFetch. */
export function floatTexture(
  values: Float32Array,
  width: number,
  height: number,
  format: PixelFormat = RedFormat,
): DataTexture {
  const texture = new DataTexture(values, width, height, format, FloatType);
  texture.needsUpdate = true;
  return texture;
}

export function plainTexture(...rgba: [number, number, number, number]): DataTexture {
  return filtered(new DataTexture(new Uint8Array(rgba), 1, 1), 1);
}

export const WHITE = plainTexture(255, 255, 255, 255);
