uniform sampler2D image;
uniform float opacity;
uniform bool shadow;
in vec2 place;
out vec4 fragment;

// Each sample is itself the mean of four texels.
float blurred_cover() {
  vec2 reach = 0.9 / vec2(textureSize(image, 0));
  float sum = 0.0;
  for (int corner = 0; corner < 4; ++corner) sum += texture(image, place + reach * corner_of(corner)).a;
  return 0.25 * sum;
}

void main() { fragment = opacity * (shadow ? vec4(0, 0, 0, blurred_cover()) : texture(image, place)); }
