layout(location = 0) in vec4 at_radius;
layout(location = 1) in vec4 color;

out vec2 local;  // From -1 to 1 across the ball.
flat out vec2 depth_radius;
flat out vec4 ink;

void main() {
  local = corner_of(gl_VertexID);
  depth_radius = at_radius.zw;
  ink = color;
  gl_Position = to_region(at_radius.xyz + vec3(local * at_radius.w, 0));
}
