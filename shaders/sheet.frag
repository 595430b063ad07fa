in vec3 normal;
in vec2 weave;
in vec3 ink;
out vec4 fragment;

void main() {
  // The checks show how the cloth is stretched and folded, and its back is darker than its front.
  float shade = (1.0 - 0.12 * mod(floor(weave.x) + floor(weave.y), 2.0)) * (gl_FrontFacing ? 1.0 : 0.8);
  vec3 seen_side = (gl_FrontFacing ? normal : -normal) / max(length(normal), 1e-6);
  fragment = vec4(lit(shade * ink, seen_side, 0.06), 1);
}
