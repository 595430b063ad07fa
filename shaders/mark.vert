layout(location = 0) in vec3 at_radius;
layout(location = 1) in float shape;
layout(location = 2) in vec4 color;

void main() { emit_mark(at_radius.xy, at_radius.z, uint(shape), color); }
