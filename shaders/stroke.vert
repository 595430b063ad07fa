layout(location = 0) in vec4 ends;
layout(location = 1) in vec2 width_travelled;
layout(location = 2) in vec4 dashes;
layout(location = 3) in vec4 color;

void main() { emit_stroke(ends.xy, ends.zw, width_travelled.x, width_travelled.y, dashes, color); }
