// One row of the tree table. Vertex stage only.

uniform sampler2D treePlaces, treeTraits;
// Where models give way to cards, in metres.
uniform float modelReach;

struct Tree {
  vec3 base;
  float height, yaw, rank, luck;
  int species;
};

Tree readTree(int index) {
  int width = textureSize(treePlaces, 0).x;
  ivec2 at = ivec2(index % width, index / width);
  vec4 place = texelFetch(treePlaces, at, 0);
  vec4 traits = texelFetch(treeTraits, at, 0);
  return Tree(place.xyz, place.w, traits.x * 255.0 / 128.0 * PI, traits.y, traits.z, int(traits.w * 255.0 + 0.5));
}

// Runs from 0 to 1 as the card fades in, and on to 2 as the model fades out. Each tree has its own
// distance, so that no line of change crosses the forest.
float handover(Tree tree) {
  float range = distance(tree.base + UP * tree.height / 2.0, cameraPosition) / modelReach;
  return 2.0 + (range - 1.0 + 0.2 * tree.luck) / 0.05;
}
