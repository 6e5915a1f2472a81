varying vec3 vRay;

#ifdef VERTEX

void main() {
  vec2 screen = position.xy * 2.0 - 1.0;
  vRay = vec3(screen / vec2(projectionMatrix[0].x, projectionMatrix[1].y), -1.0) * mat3(viewMatrix);
  gl_Position = vec4(screen, 1.0, 1.0);
}

#else

void main() {
  vec3 ray = normalize(vRay);
  float disc = smoothstep(0.99988, 0.99995, dot(ray, toSun));
  display(cloudySky(ray) + 12.0 * disc * SUNLIGHT, 1.0);
}

#endif
