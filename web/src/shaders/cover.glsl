// One kind of ground cover: clumps of crossed cards, placed by hashing the cell they grow in.

varying vec3 vAt;
varying vec2 vUv;
varying vec3 vTint, vNormal;
// The sun that hills and clouds leave, and the canopy's openness.
varying vec2 vLight;

#ifdef VERTEX

// The cell's column and row, and the number of this batch's first clump within it.
attribute vec4 instance;
uniform int kind;
uniform float clumpsPerCell, reach, patchiness, patchMetres;
uniform vec2 size, closureRange;
uniform vec4 growsOn;
uniform sampler2D obstacleMap, tiledGroundMap;
uniform mat4 planMatrix;

// The height of the topmost thing in a map that was drawn from above.
float planHeight(sampler2D map, vec2 xz) {
  vec3 p = (planMatrix * vec4(xz.x, 0.0, xz.y, 1.0)).xyz;
  return (textureLod(map, p.xy, 0.0).r - p.z) / planMatrix[1].z;
}

bool obstructed(vec3 root, float radius) {
  float top = max(max(planHeight(obstacleMap, root.xz + vec2(radius, 0.0)), planHeight(obstacleMap, root.xz - vec2(radius, 0.0))),
                  max(planHeight(obstacleMap, root.xz + vec2(0.0, radius)), planHeight(obstacleMap, root.xz - vec2(0.0, radius))));
  return top > root.y - 0.25 || root.y < waterLevel + 0.2;
}

// The chance that a clump grows at a place.
float vigour(vec2 xz, float open) {
  float patches = smoothstep(-0.1, 0.25, noise(xz / (4.0 * patchMetres) + 0.37 * float(kind)).r);
  float closure = 1.0 - open;
  float suited = smoothstep(-0.15, 0.0, closure - closureRange.x) * smoothstep(-0.15, 0.0, closureRange.y - closure);
  return smoothstep(0.25, 0.8, dot(materialWeights(xz), growsOn)) * mix(1.0, patches, patchiness) * suited;
}

void main() {
  gl_Position = CULLED;
  int clump = int(instance.z) + int(position.z) / CARDS;
  vec4 luck = random4(ivec3(instance.xy, clump * 64 + kind));
  vec2 xz = (instance.xy + luck.xy) * float(CELL_METRES);
  float open = openness(xz);
  if (luck.z >= vigour(xz, open) || max(abs(xz.x), abs(xz.y)) > extent / 2.0) return;
  #ifdef TILED_GROUND
  vec3 root = vec3(xz.x, planHeight(tiledGroundMap, xz), xz.y);
  #else
  vec3 root = vec3(xz.x, groundHeight(xz), xz.y);
  #endif
  // Later clumps of a cell give out sooner, each shrinking into the ground. cover.ts agrees.
  float rank = (float(clump) + 0.5) / clumpsPerCell;
  float limit = reach * min(1.0, float(DENSE_SHARE) / sqrt(rank));
  float grown = 1.0 - smoothstep(0.65, 1.0, distance(root, cameraPosition) / limit);
  if (rank > 1.0 || grown <= 0.0 || root.y > snowLine - 100.0 - 200.0 * luck.z || obstructed(root, 0.35 * size.x)) return;

  vec4 looks = random4(ivec3(instance.yx, clump * 64 + kind + 32));
  vec4 relief = readMap(reliefMap, xz);
  vNormal = reliefNormal(relief);
  float angle = PI * (2.0 * luck.w + float(int(position.z) % CARDS) / float(CARDS));
  vec3 along = vec3(cos(angle), 0.0, sin(angle));
  vec3 lean = cross(along, UP) * (looks.z - 0.5) * 0.8 + 0.16 * wind(xz, 3.1);
  along.y = -dot(along.xz, vNormal.xz) / max(vNormal.y, 0.5);
  vec2 metres = size * mix(0.65, 1.2, looks.x) * vec2(1.0, grown);
  vAt = root + along * (position.x - 0.5) * metres.x + (UP + lean) * position.y * metres.y - 0.03 * UP;
  vUv = vec2(position.x, 1.0 - position.y);
  vTint = meadowTint(root) * mix(0.85, 1.15, looks.y);
  vLight = vec2(hillLight(relief, 0.0) * cloudLight(root), open);
  gl_Position = project(vAt, 0.0);
}

#else

uniform sampler2D map;

void main() {
  vec4 texel = texture(map, vUv);
  float alpha = cutOut(texel.a, vUv * vec2(textureSize(map, 0)));
  if (alpha < 0.05) discard;
  // Lit as the ground is, so that the two meet without a seam.
  float sun = vLight.x * mix(0.07, 1.0, castLight(vAt, vNormal, vLight.y));
  vec3 light = daylight(vNormal, sun, skyThroughCanopy(vLight.y)) * mix(0.88, 0.66, vUv.y);
  display(throughHaze(texel.rgb * vTint * light, vAt), alpha);
}

#endif
