#include "output/image.hpp"

#include <png.h>

#include <algorithm>
#include <stdexcept>

namespace phasebox::output {

void flip_rows(Image& image) {
  const std::ptrdiff_t stride = std::ptrdiff_t{4} * image.width;
  const auto row = [&](int y) { return image.pixels.begin() + y * stride; };
  for (int y = 0; y < image.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(image.height - 1 - y));
}

std::string encode_png(const Image& image) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(image.pixels.size() / 4 * 3);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 != 3) rgb.push_back(image.pixels[i]);
  }

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(image.width);
  png.height = static_cast<png_uint_32>(image.height);
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot make a PNG: ") + png.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace phasebox::output
