layout(location = 0) in float radius;
layout(location = 1) in vec4 color;

uniform float scale;
uniform float least_radius;
uniform int shape;

void main() {
  vec2 at = project(position_of(gl_InstanceID));
  emit_mark(at, max(radius * scale, least_radius), uint(shape), color.a > 0.0 ? color : crowd_color);
  if (!drawable(at)) gl_Position = nowhere;
}
