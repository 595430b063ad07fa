uniform sampler2D image;
in vec2 place;
in vec4 ink;
out vec4 fragment;

void main() { fragment = ink * texture(image, place); }
