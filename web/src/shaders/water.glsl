// Lakes and rivers in tiles.

varying vec3 vAt, vNormal;
varying vec2 vUv;

#ifdef VERTEX

void main() {
  vAt = (modelMatrix * vec4(position, 1.0)).xyz;
  vNormal = mat3(modelMatrix) * normal;
  vUv = uv;
  gl_Position = project(vAt, 0.0);
}

#elif defined(DEPTH_ONLY)

void main() {}

#else

#include <wold_waves>

// The level direction in which v grows, or nothing where it does not.
vec2 downstream() {
  vec2 dx = dFdx(vAt.xz), dy = dFdy(vAt.xz);
  vec2 gradient = vec2(dy.y, -dy.x) * dFdx(vUv.y) - vec2(dx.y, -dx.x) * dFdy(vUv.y);
  gradient *= sign(dx.x * dy.y - dx.y * dy.x);
  return dot(gradient, gradient) > 0.0 ? normalize(gradient) : vec2(0.0);
}

void main() {
  // Two copies of the ripples drift with the flow and take turns to start again, so bends in the
  // river never tear them.
  vec2 flow = 1.4 * downstream();
  float phase = fract(time / 3.0);
  vec2 slope = mix(ripples(vAt.xz - flow * 3.0 * phase),
                   ripples(vAt.xz - flow * 3.0 * fract(phase + 0.5)), abs(2.0 * phase - 1.0));
  slope *= 1.0 + length(flow);
  // A coarse field misses narrow beds, and cannot say where the shore is.
  float depth = max(vAt.y - groundHeight(vAt.xz), 0.25 * (spacing - 4.5));
  float sun = hillLight(readMap(reliefMap, vAt.xz), depth) * cloudLight(vAt) *
              castLight(vAt, UP, openness(vAt.xz));
  vec4 water = shadeWater(vAt, slope, depth, offshoreDepth(vAt.xz), sun);
  display(throughHaze(water.rgb, vAt), water.a);
}

#endif
