// Lakes and rivers in tiles.

varying vec3 vAt;
varying vec2 vUv;

#ifdef VERTEX

void main() {
  vAt = (modelMatrix * vec4(position, 1.0)).xyz;
  vUv = uv;
  #ifdef DEPTH_ONLY
  gl_Position = project(vAt, 0.0);
  #else
  gl_Position = project(vAt, 0.7 * overGround(vAt));
  #endif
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
  vec4 water = shadeWater(vAt, slope, depth, offshoreDepth(vAt.xz) * mix(1.0, 0.3, min(length(flow), 1.0)), sun);
  // Rivers break into foam where they fall steeply.
  vec3 facet = normalize(cross(dFdx(vAt), dFdy(vAt)));
  float churn = smoothstep(0.03, 0.3, length(facet.xz)) * min(length(flow), 1.0);
  vec2 carried = vec2(vUv.x, vUv.y - 3.0 * time);
  float streaks = 0.7 * noise(carried / vec2(7.0, 19.0)).g + 0.6 * noise(carried / vec2(2.3, 4.1)).g;
  float foam = smoothstep(0.0, 0.7, streaks + 0.8 * churn - 0.4) * min(4.0 * churn, 1.0) * smoothstep(0.0, 0.3, depth);
  water = mix(water, vec4(daylight(UP, sun, vec3(1.0)) * vec3(0.72, 0.72, 0.64), 1.0), 0.85 * foam);
  display(throughHaze(water.rgb, vAt), water.a);
}

#endif
