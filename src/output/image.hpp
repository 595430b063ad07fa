#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace phasebox::output {

/// An opaque picture: red, green, blue and an ignored fourth byte for each pixel, the top row first.
struct Image {
  Image() = default;
  Image(int columns, int rows)
      : width(columns), height(rows), pixels(std::size_t{4} * columns * rows, std::uint8_t{255}) {}

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;
};

/// OpenGL reads the bottom row first.
void flip_rows(Image& image);

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace phasebox::output
