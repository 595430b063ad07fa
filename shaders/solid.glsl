// The part of the picture that the solids' own image covers.

uniform vec4 region;  // Its corner and its size, in points.

// Depths reach this many points each way. Beyond that they are clamped.
const float deepest = 2e4;

vec4 to_region(vec3 place) {
  return vec4((2.0 * (place.xy - region.xy) / region.zw - 1.0) * vec2(1, -1),
              clamp(-place.z / deepest, -1.0, 1.0), 1);
}

// One lamp above the viewer's left shoulder, a weak one opposite, and the sky's light from above.
vec3 lit(vec3 color, vec3 normal, float gloss) {
  const vec3 lamp = vec3(-0.42, 0.68, 0.6);
  const vec3 halfway = vec3(-0.235, 0.38, 0.895);
  float light = 0.34 + 0.08 * normal.y + 0.66 * max(dot(normal, lamp), 0.0) +
                0.14 * max(dot(normal, vec3(0.8, -0.3, 0.52)), 0.0);
  return color * light + gloss * pow(max(dot(normal, halfway), 0.0), 40.0);
}
