// A crowd's positions, three floats each, and the camera.

uniform samplerBuffer positions;
uniform mat4 to_screen;
uniform vec4 crowd_color;

vec3 position_of(int node) {
  int i = 3 * node;
  return vec3(texelFetch(positions, i).r, texelFetch(positions, i + 1).r, texelFetch(positions, i + 2).r);
}

vec2 project(vec3 position) { return (to_screen * vec4(position, 1)).xy; }
