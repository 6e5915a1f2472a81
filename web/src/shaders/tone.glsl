// From light to the screen: a gentle toe that keeps detail in shade, and a long shoulder.
vec3 CustomToneMapping(vec3 light) {
  light = mix(light, vec3(dot(light, vec3(0.25, 0.6, 0.15))), 0.06);
  vec3 x = pow(max(0.84 * light, 0.0), vec3(1.2));
  return x * inversesqrt(1.0 + x * x);
}
