layout(location = 0) in vec2 at;
layout(location = 1) in vec4 color;
out vec4 ink;

void main() {
  ink = color;
  gl_Position = to_clip(at);
}
