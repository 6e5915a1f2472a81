// How every tree is tinted and lit, near or far, so that one form can replace another unseen.

#ifdef VERTEX

struct Stand {
  vec3 tint;
  // The shares of the sun that hills and clouds leave, and of the sky that other crowns leave.
  vec2 light;
};

Stand standAt(vec3 base, float height) {
  vec4 own = random4(ivec3(base.xz * 4.0, 0)) - 0.5;
  vec2 grove = noise(base.xz / 900.0).rg;
  vec3 tint = (1.0 + (0.8 * own.x + 0.7 * grove.x) * vec3(0.4, 0.12, -0.1)) * (1.0 + 0.4 * own.y + 0.3 * grove.y);
  float sun = hillLight(readMap(reliefMap, base.xz), 0.6 * height) * cloudLight(base);
  // Crowns shade each other more on a slope that faces away from the sun, which shapes far hills.
  vec4 broad = textureLod(reliefMap, base.xz / extent + 0.5, log2(max(20.0 / spacing, 1.0)));
  float aspect = max(dot(reliefNormal(broad), toSun), 0.0) / toSun.y;
  sun *= mix(1.0, aspect * sqrt(aspect), smoothstep(60.0, 700.0, distance(base, cameraPosition)));
  return Stand(tint, vec2(sun, openness(base.xz)));
}

#elif !defined(DEPTH_ONLY)

// `rise` runs from 0 at the tree's foot to 1 at its top; `leafy` is 1 for foliage, 0 for wood.
vec3 lightTree(vec3 albedo, vec3 at, vec3 normal, vec2 light, float rise, float height, float leafy) {
  float exposed = mix(smoothstep(0.25, 0.95, rise), 1.0, light.y);
  // A tree's shadow is cast by a card through its middle, which must not darken its own crown.
  float shade = castLight(at + toSun * height * mix(0.04, 0.13, leafy), vec3(0.0), mix(0.05, 0.8, exposed));
  float facing = dot(normal, toSun);
  float diffuse = mix(max(facing, 0.0), max(facing * 0.7 + 0.3, 0.0), leafy);
  float backlit = leafy * (0.08 + 0.5 * pow(max(dot(normalize(at - cameraPosition), toSun), 0.0), 3.0));
  vec3 sun = SUNLIGHT * light.x * mix(0.08, 1.0, shade) * (diffuse + backlit * vec3(1.0, 1.15, 0.4));
  // Seen from outside, the depths of a wood are darker than they seem to someone within it.
  float depths = mix(1.0, mix(0.4, 1.0, exposed), smoothstep(0.0, 0.12, normalize(cameraPosition - at).y));
  return albedo * depths * (sun + ambientLight(normal) * skyThroughCanopy(exposed) * mix(1.0, 1.15, leafy));
}

#endif
