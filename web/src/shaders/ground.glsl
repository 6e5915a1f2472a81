// The ground's surface, for the field, for tiles and for the scenery beyond. Fragment stage only.

uniform highp sampler2DArray detailMap;

// For grass, forest floor, rock and dirt: the mean albedo, and how a warm texel shifts it.
const mat4x3 ALBEDO = mat4x3(0.13, 0.19, 0.045, 0.07, 0.075, 0.03, 0.23, 0.215, 0.19, 0.22, 0.17, 0.105);
const mat4x3 WARMTH = mat4x3(0.55, 0.08, 0.35, 0.6, -0.05, 0.1, 0.2, 0.02, -0.2, 0.16, -0.02, -0.4);
const vec3 SNOW = vec3(0.74, 0.77, 0.82);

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

// Crags at the scale of a cliff, and their grain at the scale of a hand.
vec4 rockDetail(Footprint f, float closeness) {
  vec4 detail = 0.8 * readDetail(2.0, f, mat2(0.99, 0.14, -0.14, 0.99), 83.0);
  detail += 0.7 * readDetail(2.0, f, mat2(0.98, -0.2, 0.2, 0.98), 17.3);
  if (closeness > 0.0) detail += 0.6 * closeness * readDetail(2.0, f, mat2(1.0), 2.9);
  return detail;
}

struct Ground {
  vec3 albedo, normal;
};

Ground paintGround(vec3 at, vec3 normal, vec4 weights, float ridge) {
  Footprint top = footprint(at.xz), east = footprint(at.zy), south = footprint(at.xy);
  float range = distance(at, cameraPosition);
  vec2 mottle = noise(at.xz / 23.0).rg;
  vec3 meadow = meadowTint(at.xz);
  float stain = noise(vec2(at.x + at.z, 5.0 * at.y) / 610.0).g;
  float drift = noise(at.xz / 530.0).g;
  float choice = smoothstep(-0.08, 0.08, mottle.x);
  float near = 1.0 - smoothstep(150.0, 300.0, range);

  mat4 details = mat4(0.0);
  if (near > 0.0) {
    if (weights.x > 0.02) details[0] = near * levelDetail(0.0, top, choice);
    if (weights.y > 0.02) details[1] = near * levelDetail(1.0, top, choice);
    if (weights.w > 0.02) details[3] = near * levelDetail(3.0, top, choice);
  }
  // Rock is projected along each axis that faces it, so that cliffs do not stretch it.
  vec3 rockSlope = vec3(0.0);
  if (weights.z > 0.02) {
    vec3 facing = max(normal * normal - 0.2, 0.0);
    facing /= facing.x + facing.y + facing.z;
    float closeness = 1.0 - smoothstep(30.0, 70.0, range);
    vec4 x = facing.x > 0.0 ? facing.x * rockDetail(east, closeness) : vec4(0.0);
    vec4 y = facing.y > 0.0 ? facing.y * rockDetail(top, closeness) : vec4(0.0);
    vec4 z = facing.z > 0.0 ? facing.z * rockDetail(south, closeness) : vec4(0.0);
    details[2].xy = x.xy + y.xy + z.xy;
    rockSlope = vec3(y.z + z.z, x.w + z.w, x.z + y.w);
  }

  // Bright texels are the high ones, and show through first where two materials meet.
  mat4 channels = transpose(details);
  vec4 heights = 0.3 * channels[0] + vec4(0.35, 0.0, -0.25, -0.2) * mottle.y;
  vec4 claims = weights + heights * min(4.0 * weights, 1.0);
  float strongest = max(max(claims.x, claims.y), max(claims.z, claims.w));
  weights = max(claims - strongest + mix(0.6, 0.3, near), 0.0) * min(8.0 * weights, 1.0);
  weights /= dot(weights, vec4(1.0));

  mat4x3 tints = mat4x3(
    meadow * (1.0 + 0.2 * mottle.y + ridge * vec3(0.3, 0.1, 0.1)),
    meadow,
    1.0 + stain * vec3(0.42, 0.36, 0.26) + 0.25 * ridge,
    vec3(1.0 + 0.25 * mottle.y + 0.2 * drift));
  vec3 albedo = vec3(0.0);
  for (int i = 0; i < 4; i++) {
    vec3 variation = max(1.0 + details[i].x, 0.15) * (1.0 + WARMTH[i] * details[i].y);
    albedo += weights[i] * ALBEDO[i] * tints[i] * variation;
  }
  vec3 slope = vec3(dot(channels[2], weights), 0.0, dot(channels[3], weights)) + 1.5 * weights.z * rockSlope;

  // Snow lies in hollows first, and slides off what is steep.
  float depth = (at.y - snowLine) / 120.0 + 0.9 * drift - 0.7 * ridge + 0.2 * mottle.y;
  float snow = smoothstep(0.0, 0.12, depth - 0.2 * details[2].x) *
               smoothstep(0.66, 0.74, normal.y + 0.12 * mottle.y - 0.15 * details[2].x);
  slope *= 1.0 - 0.85 * snow;
  float wet = 1.0 - smoothstep(0.05, 0.45, at.y - waterLevel);
  return Ground(mix(albedo * (1.0 - 0.4 * wet), SNOW, snow),
                normalize(normal - slope + normal * dot(slope, normal)));
}

// Far off there are too few trees drawn to hide the ground, so it takes their colour.
float farCanopy(vec3 at, float open) {
  return smoothstep(0.1, 0.7, 1.0 - open) * smoothstep(900.0, 3500.0, distance(at, cameraPosition));
}

vec3 canopyLook(vec3 at, vec3 normal, float sun) {
  float clumps = 1.0 + 0.7 * noise(at.xz / 170.0).g + 0.5 * noise(at.xz / 900.0).g;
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
