layout(location = 0) in vec2 at;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 color;
out vec2 place;
out vec4 ink;

void main() {
  place = texel;
  ink = color;
  gl_Position = to_clip(at);
}
