// The scenery beyond the world's edge.

varying vec3 vAt;
varying vec2 vSource;

#ifdef VERTEX

attribute vec2 source;

void main() {
  vAt = position;
  vSource = source;
  // The sea is drawn as part of this surface; the skirt stays under the world's own.
  if (max(abs(position.x), abs(position.z)) > 0.4999 * extent) vAt.y = max(vAt.y, waterLevel);
  gl_Position = project(vAt, 0.0);
}

#else

#include <wold_ground>
#include <wold_waves>

void main() {
  vec2 folds = mod(vSource / extent + 0.5, 2.0) - 1.0;
  vec2 xz = (0.5 - abs(folds)) * extent;
  vec4 relief = readMap(reliefMap, xz);
  vec3 normal = reliefNormal(relief);
  normal.xz *= -sign(folds);
  float y = groundHeight(xz);
  Ground ground = paintGround(vAt, normal, materialWeights(xz), relief.a * 2.0 - 1.0);
  float sun = cloudLight(vAt);
  vec3 colour = mix(ground.albedo * daylight(ground.normal, sun, vec3(1.0)),
                    canopyLook(vAt, normal, sun), smoothstep(0.1, 0.6, 1.0 - openness(xz)));
  // Lakes above the sea are known only by their beds.
  float offshore = offshoreDepth(xz);
  vec4 water = shadeWater(vAt, ripples(vAt.xz), max(waterLevel - y, 3.0 * offshore), offshore, sun);
  display(throughHaze(mix(colour, water.rgb, water.a), vAt), 1.0);
}

#endif
