// Lays a rectangle around a line with round ends, for stroke.frag to fill.

out vec2 local;  // Along the line from its start, and across it.
flat out vec3 measures;  // Length, half the width, and the distance travelled before the start.
flat out vec4 pattern;
flat out vec4 ink;

void emit_stroke(vec2 from, vec2 to, float width, float travelled, vec4 dashes, vec4 color) {
  float span = distance(from, to);
  vec2 along = span > 0.0 ? (to - from) / span : vec2(1, 0);
  // A line thinner than a pixel is drawn a pixel wide and fainter, which does not shimmer.
  float half_width = 0.5 * max(width, pixel);
  vec2 corner = corner_of(gl_VertexID);
  local = corner * (half_width + 0.5 * pixel) + vec2(corner.x > 0.0 ? span : 0.0, 0);
  measures = vec3(span, half_width, travelled);
  pattern = dashes;
  ink = vec4(color.rgb, color.a * min(width / pixel, 1.0));
  gl_Position = to_clip(from + local.x * along + local.y * vec2(-along.y, along.x));
}
