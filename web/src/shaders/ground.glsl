// The ground's surface, for the field, for tiles and for the scenery beyond. Fragment stage only.

uniform highp sampler2DArray detailMap;

// For grass, forest floor, rock and dirt: how a warm texel shifts the albedo.
const mat4x3 WARMTH = mat4x3(0.55, 0.08, 0.35, 0.6, -0.05, 0.1, 0.2, 0.02, -0.2, 0.16, -0.02, -0.4);

// A place in a plane, with how it changes from pixel to pixel: taken before any branch.
struct Footprint {
  vec2 at, dx, dy;
};

Footprint footprint(vec2 at) {
  return Footprint(at, dFdx(at), dFdy(at));
}

// Gives brightness and hue about 0, and the slopes along the plane's axes.
vec4 readDetail(float layer, Footprint f, mat2 turn, float metres) {
  mat2 toUv = turn / metres;
  vec4 texel = textureGrad(detailMap, vec3(toUv * f.at, layer), toUv * f.dx, toUv * f.dy);
  return vec4(texel.r * 2.5 - 1.0, texel.g * 2.0 - 1.0, (texel.ba * 2.0 - 1.0) * turn);
}

// Two copies at odd sizes and angles take turns in patches, so that neither is seen to repeat.
vec4 levelDetail(float layer, Footprint f, float choice) {
  vec4 detail = vec4(0.0);
  if (choice < 1.0) detail += (1.0 - choice) * readDetail(layer, f, mat2(1.0), 3.1);
  if (choice > 0.0) detail += choice * readDetail(layer, f, mat2(0.6, 0.8, -0.8, 0.6), 3.83);
  return detail;
}

// Buttresses at the scale of a mountain, crags at that of a cliff, and grain at that of a hand.
vec4 rockDetail(Footprint f, float range) {
  vec4 detail = 0.9 * readDetail(2.0, f, mat2(0.5, 0.87, -0.87, 0.5), 690.0);
  float middle = 1.0 - smoothstep(1500.0, 6000.0, range);
  float near = 1.0 - smoothstep(150.0, 700.0, range);
  float nearest = 1.0 - smoothstep(25.0, 70.0, range);
  if (middle > 0.0) detail += 0.7 * middle * readDetail(2.0, f, mat2(0.99, 0.14, -0.14, 0.99), 131.0);
  if (near > 0.0) detail += 0.7 * near * readDetail(2.0, f, mat2(0.98, -0.2, 0.2, 0.98), 19.3);
  if (nearest > 0.0) detail += 0.7 * nearest * readDetail(2.0, f, mat2(1.0), 3.3);
  return detail;
}

// Rock is projected along each axis that faces it, so that cliffs do not stretch it.
// Gives its brightness and hue, and its slope in the world.
vec2 paintRock(Footprint east, Footprint top, Footprint south, vec3 normal, float range, out vec3 slope) {
  vec3 facing = max(normal * normal - 0.2, 0.0);
  facing /= facing.x + facing.y + facing.z;
  vec4 x = vec4(0.0), y = vec4(0.0), z = vec4(0.0);
  if (facing.x > 0.0) x = facing.x * rockDetail(east, range);
  if (facing.y > 0.0) y = facing.y * rockDetail(top, range);
  if (facing.z > 0.0) z = facing.z * rockDetail(south, range);
  slope = vec3(y.z + z.z, x.w + z.w, x.z + y.w);
  return x.xy + y.xy + z.xy;
}

// Where materials meet, the one that stands highest shows, and the others only within `softness`.
vec4 blendByHeight(vec4 weights, vec4 heights, float softness) {
  vec4 claims = weights + heights * min(4.0 * weights, 1.0);
  float strongest = max(max(claims.x, claims.y), max(claims.z, claims.w));
  weights = max(claims - strongest + softness, 0.0) * min(8.0 * weights, 1.0);
  return weights / dot(weights, vec4(1.0));
}

struct Ground {
  vec3 albedo, normal;
};

// `ridge` runs from -1 in a hollow to 1 on a ridge.
Ground paintGround(vec3 at, vec3 normal, vec4 weights, float ridge) {
  // Each pattern is bent by a broader one, which keeps its repeats from lining up.
  vec2 bend = noise(at.xz / 4300.0).rg;
  vec4 drift = noise(mat2(0.6, 0.8, -0.8, 0.6) * at.xz / 530.0 + 0.15 * bend);
  vec4 mottle = noise(at.xz / 37.0 + 0.25 * drift.rg);
  vec3 bent = at + vec3(30.0, 14.0, 30.0) * textureLod(noiseMap, at.xz / 900.0, 3.0).rgr;
  Footprint level = footprint(at.xz), top = footprint(bent.xz), east = footprint(bent.zy), south = footprint(bent.xy);
  float stain = noise(vec2(at.x + at.z, 3.0 * at.y) / 1900.0 + 0.05 * bend).g;
  // Tussocks and darker weeds, at sizes between the grass's own texture and the meadow's patches.
  float tussocks = noise(mat2(0.28, 0.96, -0.96, 0.28) * at.xz / 13.0 + 0.2 * mottle.rg).g;
  float weeds = smoothstep(0.2, 0.4, mottle.g + 0.5 * tussocks + 0.6 * drift.g);
  vec3 meadow = meadowTint(at) * (1.03 + 0.35 * tussocks) * (1.0 - weeds * vec3(0.3, 0.18, 0.1));
  float range = distance(at, cameraPosition);
  // Little grows near the snow.
  float alpine = (at.y - snowLine) / 150.0 + drift.g;
  weights = mix(weights, vec4(0.0, 0.0, 1.0, 0.0), smoothstep(-1.8, 0.0, alpine));

  mat4 details = mat4(0.0);
  float near = 1.0 - smoothstep(120.0, 260.0, range);
  if (near > 0.0) {
    float choice = smoothstep(-0.08, 0.08, mottle.r);
    if (weights.x > 0.02) details[0] = near * levelDetail(0.0, level, choice);
    if (weights.y > 0.02) details[1] = near * levelDetail(1.0, level, choice);
    if (weights.w > 0.02) details[3] = near * levelDetail(3.0, level, choice);
  }
  vec3 rockSlope = vec3(0.0);
  if (weights.z > 0.02) details[2].xy = paintRock(east, top, south, normal, range, rockSlope);

  // Bright texels are the high ones.
  mat4 channels = transpose(details);
  vec4 heights = vec4(0.3, 0.3, 1.3, 0.3) * channels[0] + vec4(0.35, 0.0, -0.3, -0.2) * mottle.g;
  weights = blendByHeight(weights, heights, mix(0.3, 0.55, weights.y + weights.w));

  mat4x3 tints = mat4x3(
    meadow * (1.0 + 0.2 * mottle.r + ridge * vec3(0.3, 0.1, 0.1)),
    meadow,
    0.9 + stain * vec3(0.3, 0.27, 0.2) + 0.3 * ridge,
    vec3(1.0 + 0.25 * mottle.g + 0.2 * drift.g));
  vec3 albedo = vec3(0.0);
  for (int i = 0; i < 4; i++) {
    vec3 variation = max(1.0 + details[i].x, 0.15) * (1.0 + WARMTH[i] * details[i].y);
    albedo += weights[i] * ALBEDO[i] * tints[i] * variation;
  }
  float wet = 1.0 - smoothstep(0.05, 0.45, at.y - waterLevel);
  albedo *= 1.0 - wet * vec3(0.5, 0.4, 0.35);

  // Snow lies in hollows first, and slides off what is steep.
  float snow = smoothstep(0.0, 0.1, alpine - 0.7 * ridge - 1.4 * details[2].x) *
               smoothstep(0.72, 0.76, normal.y + 0.08 * mottle.g - 0.35 * details[2].x);
  vec2 grain = vec2(dot(channels[2], weights), dot(channels[3], weights));
  // Hillsides are given hummocks too small for the heights to hold.
  grain += (0.35 * mottle.ba + 0.5 * drift.ba) * min(0.25 + 2.0 * length(normal.xz), 1.0);
  vec3 slope = vec3(grain.x, 0.0, grain.y) * (1.0 - 0.5 * snow) + (1.7 - 1.3 * snow) * weights.z * rockSlope;
  return Ground(mix(albedo, SNOW, snow), normalize(normal - slope + normal * dot(slope, normal)));
}

// Far off there are too few trees drawn to hide the ground, so it takes their colour.
float farCanopy(vec3 at, float open) {
  return smoothstep(0.1, 0.7, 1.0 - open) * smoothstep(900.0, 3500.0, distance(at, cameraPosition));
}

vec3 canopyLook(vec3 at, vec3 normal, float sun) {
  vec2 groves = noise(at.xz / 900.0).rg;
  float clumps = 1.0 + 0.6 * noise(at.xz / 210.0 + 0.3 * groves).g + 0.4 * groves.y;
  return crownColour * clumps * daylight(normal, 0.55 * sun, vec3(0.8));
}

vec3 lightGround(Ground ground, vec3 at, vec3 normal, vec4 relief) {
  float open = openness(at.xz);
  float sun = hillLight(relief, 0.0) * cloudLight(at);
  vec3 sky = skyThroughCanopy(open) * min(0.55 + 0.9 * relief.a, 1.0);
  float shade = castLight(at, normal, mix(0.1, 1.0, open));
  vec3 colour = ground.albedo * daylight(ground.normal, sun * mix(0.07, 1.0, shade), sky);
  return mix(colour, canopyLook(at, normal, sun), farCanopy(at, open));
}
