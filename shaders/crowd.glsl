// A crowd's positions, a texel each, and the camera.

uniform sampler2D positions;
uniform mat4 to_screen;
uniform vec4 crowd_color;

// Its w is 0 if the node is hidden.
vec4 position_of(int node) {
  int width = textureSize(positions, 0).x;
  return texelFetch(positions, ivec2(node % width, node / width), 0);
}

// A hidden node, and one behind the viewer, get a place that is not drawable.
vec2 project(vec4 position) {
  vec4 seen = to_screen * position;
  return seen.w > 0.05 ? clamp(seen.xy / seen.w, -1e8, 1e8) : vec2(1e8);
}
