// Lays a square around a marker, for mark.frag to fill.

out vec2 local;
flat out float size;
flat out uint outline;
flat out vec4 ink;

void emit_mark(vec2 at, float radius, uint shape, vec4 color) {
  // The corners of the other shapes stick out of the disc that looks as large.
  local = corner_of(gl_VertexID) * (radius * (shape == 0u ? 1.0 : 1.35) + 0.5 * pixel);
  size = radius;
  outline = shape;
  ink = color;
  gl_Position = to_clip(at + local);
}
