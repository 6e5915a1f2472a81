// The look of water. Fragment stage only.

// The surface's slope.
vec2 ripples(vec2 at) {
  vec2 slope = noise((at + time * vec2(0.35, 0.12)) / 31.0).ba;
  slope += 0.8 * noise((at + time * vec2(-0.1, 0.22)) / 7.3).ab;
  slope += 0.7 * noise((at + time * vec2(0.13, -0.07)) / 2.3).ba;
  slope += 0.5 * noise((at + time * vec2(0.5, 0.0)) / 127.0).ba;
  // Wind ruffles a lake in patches.
  return slope * (0.07 + 0.07 * noise(at / 700.0).r);
}

float woodedAt(vec2 xz) {
  return 1.0 - smoothstep(0.4, 0.8, textureLod(canopyMap, xz / extent + 0.5, 1.5).r);
}

// A rough likeness of the land, good enough to be seen in ripples.
vec3 reflectedLand(vec3 at, float dapple) {
  vec2 uv = at.xz / extent + 0.5;
  vec3 normal = reliefNormal(textureLod(reliefMap, uv, 1.0));
  vec3 albedo = ALBEDO * (controlToMaterials * textureLod(controlMap, uv, 2.5));
  float alpine = (at.y - snowLine) / 150.0;
  albedo = mix(albedo, ALBEDO[2], smoothstep(-1.8, 0.0, alpine));
  albedo = mix(albedo, SNOW, smoothstep(0.0, 0.3, alpine) * smoothstep(0.68, 0.8, normal.y));
  albedo = mix(albedo, 1.6 * dapple * dapple * crownColour, woodedAt(at.xz));
  return albedo * daylight(normal, 0.9, vec3(1.0));
}

// Follows a reflected ray over the height field in ever longer steps.
vec3 reflection(vec3 at, vec3 ray) {
  vec3 sky = cloudySky(ray);
  // Light and dark by bearing and elevation stand in for trunks, crowns and the gaps between.
  float dapple = textureLod(noiseMap, vec2(atan(ray.x, ray.z) * 3.0 / PI, 0.8 * ray.y), 1.0).g;
  float lastRange = 0.0, lastGap = 1.0;
  for (int i = 0; i < 26; i++) {
    float range = 1.22 * lastRange + 5.0;
    vec3 p = at + ray * range;
    if (p.y > highest + 20.0 || max(abs(p.x), abs(p.z)) > extent / 2.0) break;
    float gap = p.y - groundHeight(p.xz) - 24.0 * dapple * woodedAt(p.xz);
    if (gap < 0.0) {
      range = mix(lastRange, range, lastGap / (lastGap - gap));
      return mix(reflectedLand(at + ray * range, dapple), hazeColour(ray), range / 22000.0);
    }
    lastRange = range;
    lastGap = gap;
  }
  return sky;
}

// Elevation data has no lake beds, so water is also taken to deepen away from any dry land, whose
// nearness a blurred control map tells.
float offshoreDepth(vec2 xz) {
  float texels = 24.0 * float(textureSize(controlMap, 0).x) / extent;
  vec4 weights = controlToMaterials * textureLod(controlMap, xz / extent + 0.5, log2(texels));
  return 4.0 * smoothstep(0.7, 1.0, weights.w);
}

// Gives the water's colour, and how much of the bed it hides.
vec4 shadeWater(vec3 at, vec2 slope, float bedDepth, float offshore, float sun) {
  vec3 toEye = normalize(cameraPosition - at);
  vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
  vec3 ray = reflect(-toEye, normal);
  ray.y = abs(ray.y);
  float fresnel = 0.05 + 0.9 * pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 4.0);
  float depth = max(bedDepth, 0.0) + offshore * smoothstep(0.1, 0.42, bedDepth);
  float murk = 1.0 - exp(-0.62 * depth * (1.0 + 0.4 / (abs(toEye.y) + 0.15)));
  vec3 body = mix(vec3(0.03, 0.085, 0.075), vec3(0.012, 0.045, 0.07), 1.0 - exp(-depth / 5.0));
  // A ripple that leans towards the eye shows darker water.
  body *= daylight(UP, mix(0.25, 1.0, sun), vec3(1.0)) * max(1.0 + 2.5 * dot(slope, toEye.xz), 0.3);
  vec3 glint = SUNLIGHT * sun * 14.0 * pow(max(dot(ray, toSun), 0.0), 700.0);
  float alpha = mix(murk, 1.0, fresnel);
  vec3 colour = (body * murk * (1.0 - fresnel) + (reflection(at, ray) + glint) * fresnel) / alpha;
  return vec4(colour, alpha * smoothstep(0.0, 0.18, depth));
}
