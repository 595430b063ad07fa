layout(location = 0) in vec3 at;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec2 threads;
layout(location = 3) in vec4 color;

out vec3 normal;
out vec2 weave;
out vec3 ink;

void main() {
  normal = facing;
  weave = threads;
  ink = color.rgb;
  gl_Position = to_region(at);
}
