// Put in front of every shader. Places are in points from the top left corner of the target.

uniform vec2 target_size;
uniform float pixel;  // The size of one of the target's pixels, in points.

vec4 to_clip(vec2 place) { return vec4((2.0 * place / target_size - 1.0) * vec2(1, -1), 0, 1); }

// The corners of a square, as a strip of two triangles: -1 or 1 on each axis.
vec2 corner_of(int vertex) { return vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0; }

// The share of a pixel that a shape covers, from the signed distance between its edge and the pixel's centre.
float coverage(float outside) { return clamp(0.5 - outside / pixel, 0.0, 1.0); }

bool drawable(vec2 place) { return all(lessThan(abs(place), vec2(1e7))); }

const vec4 nowhere = vec4(2, 2, 2, 1);
