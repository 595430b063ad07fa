// A flat square that is shaded, and given depth, as the sphere that it stands for.

in vec2 local;
flat in vec2 depth_radius;
flat in vec4 ink;
out vec4 fragment;

void main() {
  float inside = 1.0 - dot(local, local);
  if (inside < 0.0) discard;
  vec3 normal = vec3(local.x, -local.y, sqrt(inside));
  gl_FragDepth = 0.5 - 0.5 * (depth_radius.x + normal.z * depth_radius.y) / deepest;
  fragment = ink.a > 0.0 ? vec4(lit(ink.rgb, normal, 0.35), 1) : vec4(0);
}
