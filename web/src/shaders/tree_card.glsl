// A far tree: a card that faces the eye and shows the portrait taken from the nearest angle.

#include <wold_foliage>

varying vec3 vAt, vUv;
varying vec3 vRight, vFront, vTint;
varying vec2 vLight;
// The height of the tree's base, its own height, how much of the card shows, and its mirroring.
varying vec4 vShape;

#ifdef VERTEX

#include <wold_tree_table>

// The first tree of a batch, and how many of it are drawn.
attribute vec4 instance;
uniform float crownRadii[SPECIES_COUNT];
// Beyond this many metres the trees thin out, and those that are left grow to fill the gaps.
uniform float fullReach;

void main() {
  gl_Position = CULLED;
  if (position.z >= instance.y) return;
  Tree tree = readTree(int(instance.x) + int(position.z));
  vec3 middle = tree.base + UP * tree.height / 2.0;
  float width = 1.0, shown = 1.0;
  #ifdef DEPTH_ONLY
  vec3 toEye = toSun;
  #else
  float range = distance(cameraPosition, middle);
  vec3 toEye = (cameraPosition - middle) / range;
  float thinning = max(range / fullReach, 1.0);
  shown = clamp(handover(tree), 0.0, 1.0) * clamp(6.0 * (1.2 - tree.rank * thinning * thinning), 0.0, 1.0);
  if (shown <= 0.0) return;
  width = min(thinning, 2.2);
  #endif

  float elevation = asin(clamp(toEye.y, 0.0, 1.0));
  float last = float(ELEVATIONS - 1);
  float row = clamp(floor(elevation / (PI / 2.0) * last + tree.luck), 0.0, last);
  float portrayed = row / last * PI / 2.0;
  float radius = crownRadii[tree.species];
  vec2 halfSize = vec2(radius, 0.5 * cos(portrayed) + radius * sin(portrayed)) * float(MARGIN);
  halfSize *= tree.height * vec2(width, mix(1.0, width, sin(elevation)));

  vec3 level = normalize(vec3(toEye.x, 0.0, toEye.z + 1e-5));
  vRight = cross(UP, level);
  vFront = level * cos(elevation) + UP * sin(elevation);
  vec2 corner = (position.xy * 2.0 - 1.0) * halfSize;
  vAt = middle + vRight * corner.x + cross(vFront, vRight) * corner.y;

  int variant = int(tree.yaw / PI * 128.0 + 0.5);
  bool mirrored = (variant & 1) == 1;
  int frame = int(row) * AZIMUTHS + (variant >> 1) % AZIMUTHS;
  vec2 inFrame = vec2(mirrored ? 1.0 - position.x : position.x, position.y);
  vUv = vec3((vec2(frame % FRAMES_ACROSS, frame / FRAMES_ACROSS) + inFrame) / float(FRAMES_ACROSS), tree.species);
  vShape = vec4(tree.base.y, tree.height, shown, mirrored ? -1.0 : 1.0);
  #ifndef DEPTH_ONLY
  Stand stand = standAt(tree.base, tree.height);
  vTint = stand.tint;
  vLight = stand.light;
  #endif
  gl_Position = project(vAt, 0.0);
}

#else

uniform highp sampler2DArray portraitColours, portraitNormals;

void main() {
  vec4 texel = texture(portraitColours, vUv);
  #ifdef DEPTH_ONLY
  if (texel.a < 0.5) discard;
  #else
  vec4 form = texture(portraitNormals, vUv);
  float alpha = cutOut(texel.a, vUv.xy * vec2(textureSize(portraitColours, 0).xy)) * vShape.z;
  if (alpha < 0.05) discard;
  // Filtering has mixed in the empty background; dividing by the coverage takes it out again.
  vec3 albedo = texel.rgb / texel.a;
  form = form / texel.a * 2.0 - 1.0;
  vec3 normal = normalize(vRight * form.x * vShape.w + cross(vFront, vRight) * form.y + vFront * (form.z + 1e-3));
  vec3 at = vAt + vFront * form.w * vShape.y;
  vec3 colour = lightTree(albedo * albedo * vTint, at, normal, vLight, (at.y - vShape.x) / vShape.y, vShape.y, 1.0);
  display(throughHaze(colour, vAt), alpha);
  #endif
}

#endif
