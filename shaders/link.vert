layout(location = 0) in ivec2 nodes;
layout(location = 1) in float rest_length;

uniform float width;
uniform float longest_link;
uniform vec4 stretched;
uniform vec4 squeezed;

void main() {
  vec4 from = position_of(nodes.x);
  vec4 to = position_of(nodes.y);
  float strain = rest_length > 0.0 ? distance(from.xyz, to.xyz) / rest_length - 1.0 : 0.0;
  float tint = min(2.5 * abs(strain), 0.75);
  vec4 color = vec4(mix(crowd_color.rgb, strain > 0.0 ? stretched.rgb : squeezed.rgb, tint), crowd_color.a);
  vec2 a = project(from);
  vec2 b = project(to);
  emit_stroke(a, b, width, 0.0, vec4(0), color);
  // The springs of a cloth that has blown up would each cross the whole picture, and stall the card.
  if (!drawable(a) || !drawable(b) || distance(a, b) > longest_link) gl_Position = nowhere;
}
