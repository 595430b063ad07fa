in vec2 local;
flat in vec3 measures;
flat in vec4 pattern;
flat in vec4 ink;
out vec4 fragment;

float outside_interval(float x, float start, float span) { return max(start - x, x - start - span); }

void main() {
  float outside = distance(local, vec2(clamp(local.x, 0.0, measures.x), 0)) - measures.y;
  float period = dot(pattern, vec4(1));
  if (period > 0.0) {
    float x = mod(measures.z + local.x, period);
    float gap = min(outside_interval(x, 0.0, pattern.x), period - x);
    outside = max(outside, min(gap, outside_interval(x, pattern.x + pattern.y, pattern.z)));
  }
  fragment = vec4(ink.rgb, ink.a * coverage(outside));
}
