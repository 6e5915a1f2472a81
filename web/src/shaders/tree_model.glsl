// A tree's model: standing in the world, or with PORTRAIT alone at the origin for its impostor.

#include <wold_foliage>

varying vec3 vAt, vNormal, vTint;
varying vec2 vUv, vLight;
// Rise, height, and how much of the model shows.
varying vec3 vShape;

#ifdef VERTEX

#include <wold_tree_table>

attribute vec4 instance, color;
uniform float leafy;

void main() {
  vUv = uv;
  vTint = color.rgb;
  #ifdef PORTRAIT
  vAt = mat3(viewMatrix) * (position - 0.5 * UP);
  vNormal = mat3(viewMatrix) * normal;
  gl_Position = project(position, 0.0);
  #else
  Tree tree = readTree(int(instance.x));
  float c = cos(tree.yaw), s = sin(tree.yaw);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  vAt = tree.base + turn * position * tree.height;
  vAt += wind(tree.base.xz, 1.3) * 0.012 * tree.height * position.y * position.y;
  vAt += wind(vAt.xz + vAt.y, 2.7) * 0.25 * leafy * length(position.xz);
  vNormal = turn * normal;
  Stand stand = standAt(tree.base, tree.height);
  vTint *= mix(vec3(1.0), stand.tint, leafy);
  vLight = stand.light;
  vShape = vec3(position.y, tree.height, clamp(2.0 - handover(tree), 0.0, 1.0));
  gl_Position = vShape.z > 0.0 ? project(vAt, 0.0) : CULLED;
  #endif
}

#else

uniform sampler2D map;
uniform float leafy;
uniform bool portrayNormals;

void main() {
  vec4 texel = texture(map, vUv);
  float alpha = leafy > 0.0 ? cutOut(texel.a, vUv * vec2(textureSize(map, 0))) : 1.0;
  vec3 albedo = texel.rgb * vTint;
  vec3 normal = normalize(vNormal);
  #ifdef PORTRAIT
  if (alpha < 0.5) discard;
  gl_FragColor = portrayNormals ? vec4(normal, vAt.z) * 0.5 + 0.5 : vec4(sqrt(albedo), 1.0);
  #else
  alpha *= vShape.z;
  if (alpha < 0.05) discard;
  display(throughHaze(lightTree(albedo, vAt, normal, vLight, vShape.x, vShape.y, leafy), vAt), alpha);
  #endif
}

#endif
