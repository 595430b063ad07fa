in vec2 local;
flat in float size;
flat in uint outline;
flat in vec4 ink;
out vec4 fragment;

// Signed distances: negative inside.

float box(vec2 p, vec2 half_size, float rounding) {
  vec2 q = abs(p) - half_size + rounding;
  return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - rounding;
}

float triangle(vec2 p) { return max(0.866 * abs(p.x) - 0.5 * p.y, p.y) - 0.65 * size; }

float plus(vec2 p, float half_width) {
  vec2 q = abs(p);
  return box(q.x > q.y ? q : q.yx, vec2(1.15 * size, half_width), 0.5 * half_width);
}

// In the order of render::Shape.
float outside(vec2 p) {
  if (outline == 0u) return length(p) - size;
  vec2 turned = vec2(p.x + p.y, p.y - p.x) * 0.7071;
  float thin = clamp(0.16 * size, 0.6, 1.1);
  if (outline == 1u) return box(p, vec2(0.88 * size), 0.2 * size);
  if (outline == 2u) return box(turned, vec2(0.88 * size), 0.1 * size);
  if (outline == 3u) return triangle(p);
  if (outline == 4u) return triangle(-p);
  if (outline == 5u) return plus(p, 0.36 * size);
  if (outline == 6u) return plus(turned, max(0.2 * size, 0.6));
  return abs(length(p) - size + thin) - thin;
}

void main() { fragment = vec4(ink.rgb, ink.a * coverage(outside(local))); }
