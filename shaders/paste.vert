// Lays the solids' own image over its region of the picture.

uniform vec2 used;  // The share of the texture that holds the image.
out vec2 place;

void main() {
  vec2 share = 0.5 + 0.5 * corner_of(gl_VertexID);
  place = vec2(share.x, 1.0 - share.y) * used;
  gl_Position = to_clip(region.xy + share * region.zw);
}
