// Precedes every shader: the land's maps, the sky, the light and the haze.
// Positions are in the world, in metres. Colours are linear.

uniform float time;
uniform vec3 toSun;
uniform float extent, spacing, lowest, highest, snowLine, waterLevel;
uniform sampler2D heightMap, reliefMap, controlMap, canopyMap, noiseMap;
uniform mat4 controlToMaterials;
uniform vec3 crownColour;

const float PI = 3.14159265;
const vec3 UP = vec3(0.0, 1.0, 0.0);
const vec3 SUNLIGHT = vec3(2.7, 2.35, 1.85);
const vec3 SKYLIGHT = vec3(0.66, 0.78, 1.0);
const vec3 BOUNCED_LIGHT = vec3(0.38, 0.38, 0.27);
// The mean albedos of grass, forest floor, rock and dirt.
const mat4x3 ALBEDO = mat4x3(0.13, 0.19, 0.045, 0.07, 0.075, 0.03, 0.23, 0.215, 0.19, 0.22, 0.17, 0.105);
const vec3 SNOW = vec3(0.56, 0.6, 0.68);
// What the canopy image holds under a closed canopy.
const float DEEPEST_SHADE = 0.22;

// The first and last texels of a map lie on the world's edges.
vec2 mapUv(sampler2D map, vec2 xz) {
  vec2 size = vec2(textureSize(map, 0));
  return ((xz / extent + 0.5) * (size - 1.0) + 0.5) / size;
}

#ifdef VERTEX
#define readMap(map, xz) textureLod(map, mapUv(map, xz), 0.0)
#define noise(uv) (textureLod(noiseMap, uv, 0.0) * 2.0 - 1.0)
#else
#define readMap(map, xz) texture(map, mapUv(map, xz))
#define noise(uv) (texture(noiseMap, uv) * 2.0 - 1.0)
#endif

float groundHeight(vec2 xz) {
  float last = float(textureSize(heightMap, 0).x - 1);
  vec2 at = clamp((xz / extent + 0.5) * last, 0.0, last);
  vec2 cell = min(floor(at), last - 1.0);
  vec2 f = at - cell;
  ivec2 i = ivec2(cell);
  bool second = f.x + f.y > 1.0;
  float corner = texelFetch(heightMap, i + int(second), 0).r;
  float east = texelFetch(heightMap, i + ivec2(1, 0), 0).r - corner;
  float south = texelFetch(heightMap, i + ivec2(0, 1), 0).r - corner;
  return corner + dot(vec2(east, south), second ? 1.0 - f.yx : f);
}

vec3 reliefNormal(vec4 relief) {
  vec2 xz = relief.xy * 2.0 - 1.0;
  return vec3(xz.x, sqrt(max(1.0 - dot(xz, xz), 0.001)), xz.y);
}

// The share of the sun that the hills leave at a height above the ground.
float hillLight(vec4 relief, float above) {
  return 1.0 - smoothstep(0.0, 0.6 * spacing, 256.0 * relief.b * relief.b - max(above, 0.0));
}

// The weights of grass, forest floor, rock and dirt.
vec4 materialWeights(vec2 xz) {
  vec4 weights = controlToMaterials * readMap(controlMap, xz) + vec4(1e-4, 0.0, 0.0, 0.0);
  return weights / dot(weights, vec4(1.0));
}

// 1 in the open, 0 under a closed canopy.
float openness(vec2 xz) {
  return clamp((readMap(canopyMap, xz).r - DEEPEST_SHADE) / (1.0 - DEEPEST_SHADE), 0.0, 1.0);
}

// Fades out the broadest patterns before so much land is in view that their repeats would show.
float unrepeated(vec3 at) {
  return 1.0 - smoothstep(6000.0, 16000.0, distance(at, cameraPosition));
}

// Dry and lush patches, from tens to hundreds of metres wide, that ground and cover share.
vec3 meadowTint(vec3 at) {
  vec2 xz = at.xz;
  vec2 broad = noise(xz / 1370.0).rg * unrepeated(at);
  vec2 fine = noise(mat2(0.8, 0.6, -0.6, 0.8) * xz / 173.0 + 0.12 * broad).rg;
  float dryness = 0.7 * broad.x + 0.55 * fine.y;
  vec3 alpine = mix(vec3(1.0), vec3(1.05, 0.8, 1.15), smoothstep(-0.6, -0.1, (at.y - snowLine) / clamp(snowLine - lowest, 500.0, 2000.0)));
  return alpine * (1.0 + dryness * vec3(0.42, 0.1, 0.16)) * (1.0 + 0.22 * broad.y + 0.2 * fine.x);
}

float cloudLight(vec3 at) {
  vec2 xz = at.xz - toSun.xz * at.y / toSun.y;
  float cloud = textureLod(noiseMap, (xz + time * vec2(5.0, 2.0)) / 7000.0 + 0.37, 1.5).r;
  return 1.0 - 0.5 * smoothstep(0.56, 0.7, cloud) * unrepeated(at);
}

#ifdef VERTEX

// Subtracting the eye first keeps far-flung worlds steady. A pull above 0 brings the depth nearer
// by that share of the distance, without moving the point on screen.
vec4 project(vec3 at, float pull) {
  return projectionMatrix * vec4(mat3(viewMatrix) * (at - cameraPosition) * (1.0 - pull), 1.0);
}

// Far off, the depth buffer cannot tell a road or a lake from the ground a hand's breadth beneath
// it. This is the pull that keeps them on top.
float overGround(vec3 at) {
  float range = distance(at, cameraPosition);
  float near = -0.5 * projectionMatrix[3].z;
  return max(0.002 * smoothstep(100.0, 1500.0, range), 3.0 * range / (near * 16777216.0));
}

const vec4 CULLED = vec4(2.0, 2.0, 2.0, 1.0);

// Four numbers from 0 to 1: the pcg4d hash of Jarzynski and Olano, 2020.
vec4 random4(ivec3 seed) {
  uvec4 v = uvec4(seed, 1) * 1664525u + 1013904223u;
  for (int pass = 0; pass < 2; pass++) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    v ^= v >> 16u;
  }
  return vec4(v >> 8u) / 16777216.0;
}

// How far the wind leans a plant's top, as a share of its height: gusts that travel over the land.
vec3 wind(vec2 xz, float pace) {
  float gust = sin(dot(xz, vec2(0.11, 0.05)) - 1.1 * time) * 0.5 + 0.5;
  float flutter = sin(dot(xz, vec2(1.3, 1.7)) + pace * time);
  return vec3(0.9, 0.0, 0.4) * (0.6 * gust + 0.4 * flutter * (0.4 + gust));
}

#else

uniform highp sampler2DShadow nearShadowMap, farShadowMap;
uniform mat4 nearShadowMatrix, farShadowMatrix;

vec3 hazeColour(vec3 ray) {
  float sunward = dot(ray, toSun) * 0.5 + 0.5;
  return mix(vec3(0.78, 1.04, 1.42), vec3(1.3, 1.4, 1.52), sunward * sunward * sunward);
}

vec3 clearSky(vec3 ray) {
  float glow = max(dot(ray, toSun), 0.0);
  vec3 blue = vec3(0.12, 0.34, 0.86) + vec3(0.9, 0.8, 0.6) * (0.3 * pow(glow, 6.0) + pow(glow, 90.0));
  return mix(blue, hazeColour(ray), exp(-5.5 * max(ray.y, 0.0)));
}

vec3 cloudySky(vec3 ray) {
  // The layer curves down to the horizon, and is too far off to move with the eye.
  vec2 at = ray.xz / (max(ray.y, 0.0) + 0.22) * 0.17 + time * vec2(0.0005, 0.0002);
  float billow = 0.15 * noise(at * 5.3).r + 0.3 * noise(at * 0.31 + 0.2).r;
  float density = noise(at).r + billow;
  // A cloud's near edge shows its lit flank, and its far side the shaded base.
  float nearer = noise(at - ray.xz * 0.022 + toSun.xz * 0.01).r + billow;
  float shade = smoothstep(0.0, 0.75, nearer + 0.25 * (nearer - density)) * smoothstep(0.1, 0.4, density);
  vec3 cloud = mix(vec3(3.1, 3.0, 2.8), vec3(0.88, 1.02, 1.26), shade);
  float cover = smoothstep(0.1, 0.42, density) * smoothstep(0.0, 0.14, ray.y);
  return mix(clearSky(ray), cloud, 0.94 * cover);
}

// Gives the light that one shadow map lets through, and how far to trust it.
vec2 readShadow(highp sampler2DShadow map, mat4 toMap, vec3 at, vec3 normal) {
  float texel = 1.0 / float(textureSize(map, 0).x);
  float metres = texel / length(vec3(toMap[0].x, toMap[1].x, toMap[2].x));
  vec3 p = (toMap * vec4(at + (2.0 * normal + 1.5 * toSun) * metres, 1.0)).xyz;
  vec3 out3 = abs(p - 0.5);
  float trust = 1.0 - smoothstep(0.4, 0.49, max(out3.x, max(out3.y, out3.z)));
  if (trust <= 0.0) return vec2(1.0, 0.0);
  vec3 a = vec3(0.9, 0.35, 0.0) * texel;
  vec3 b = vec3(-a.y, a.x, 0.0);
  float light = textureLod(map, p + a, 0.0) + textureLod(map, p - a, 0.0) +
                textureLod(map, p + b, 0.0) + textureLod(map, p - b, 0.0);
  return vec2(light / 4.0, trust);
}

// The share of the sun that trees and structures leave. Beyond the shadow maps it is `estimate`.
float castLight(vec3 at, vec3 normal, float estimate) {
  vec2 near = readShadow(nearShadowMap, nearShadowMatrix, at, normal);
  if (near.y >= 1.0) return near.x;
  vec2 far = readShadow(farShadowMap, farShadowMatrix, at, normal);
  return mix(mix(estimate, far.x, far.y), near.x, near.y);
}

vec3 ambientLight(vec3 normal) {
  return mix(BOUNCED_LIGHT, SKYLIGHT, normal.y * 0.5 + 0.5) * (1.0 + 0.25 * dot(normal.xz, toSun.xz));
}

// The sky's light under trees, which is dimmer and greener.
vec3 skyThroughCanopy(float open) {
  return mix(vec3(0.78, 0.78, 0.56), vec3(1.0), open);
}

// The light on a matt surface, given the shares of the sun and the sky that reach it.
vec3 daylight(vec3 normal, float sun, vec3 sky) {
  return SUNLIGHT * (sun * max(dot(normal, toSun), 0.0)) + ambientLight(normal) * sky;
}

// Air that thins with height, and thickens past the world's edge until nothing shows.
vec3 throughHaze(vec3 colour, vec3 at) {
  vec3 ray = at - cameraPosition;
  float range = length(ray);
  float scale = 1100.0 + 0.4 * (highest - lowest);
  float start = max(cameraPosition.y - lowest, 0.0) / scale;
  float end = max(at.y - lowest, 0.0) / scale;
  float density = abs(end - start) < 0.01 ? exp(-start) : (exp(-start) - exp(-end)) / (end - start);
  float depth = density * range / max(26000.0, 1.6 * extent);
  float beyond = length(max(abs(at.xz) / extent - 0.5, 0.0));
  // From above, where the difference matters, a veil marks the edge.
  depth += 0.22 * smoothstep(0.0, 0.06, beyond) * smoothstep(0.2, 0.8, -ray.y / range);
  depth += 0.45 * beyond + 0.3 * beyond * beyond * beyond;
  return mix(hazeColour(ray / range), colour, exp(-depth * vec3(0.72, 0.92, 1.25)));
}

void display(vec3 colour, float alpha) {
  gl_FragColor = vec4(colour, alpha);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
  // Half a step of noise hides the bands in smooth skies.
  gl_FragColor.rgb += (fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5) / 255.0;
}

// A cut-out's coverage, with an edge one pixel wide. Averaging thins leaves out in the smaller
// mipmaps, so those count for more.
float cutOut(float alpha, vec2 texels) {
  vec2 dx = dFdx(texels), dy = dFdy(texels);
  alpha *= 1.0 + 0.1 * clamp(log2(max(dot(dx, dx), dot(dy, dy))), 0.0, 7.0);
  return clamp((alpha - 0.5) / clamp(fwidth(alpha), 1e-4, 0.6) + 0.5, 0.0, 1.0);
}

#endif
