#include "output/film.hpp"

#include <gif_lib.h>
#include <gmock/gmock.h>
#include <png.h>

#include <cstring>

#include "output/chart_files.hpp"
#include "output/line_chart.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::output {
namespace {

/// Plays a GIF as a browser does, and returns the screen after each frame.
std::vector<Image> play(std::string_view bytes) {
  const auto read = [](GifFileType* file, GifByteType* out, int size) {
    auto& rest = *static_cast<std::string_view*>(file->UserData);
    const std::size_t count = rest.copy(reinterpret_cast<char*>(out), static_cast<std::size_t>(size));
    rest.remove_prefix(count);
    return static_cast<int>(count);
  };
  GifFileType* file = DGifOpen(&bytes, read, nullptr);
  EXPECT_EQ(DGifSlurp(file), GIF_OK);
  std::vector<Image> screens;
  Image screen(file->SWidth, file->SHeight);
  for (int i = 0; i < file->ImageCount; ++i) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(file, i, &control);
    EXPECT_EQ(control.DelayTime, 4);
    const GifImageDesc& part = file->SavedImages[i].ImageDesc;
    for (int at = 0; at < part.Width * part.Height; ++at) {
      const int entry = file->SavedImages[i].RasterBits[at];
      const int pixel = (part.Top + at / part.Width) * screen.width + part.Left + at % part.Width;
      if (entry != control.TransparentColor)
        std::memcpy(&screen.pixels[std::size_t{4} * pixel], &part.ColorMap->Colors[entry], 3);
    }
    screens.push_back(screen);
  }
  DGifCloseFile(file, nullptr);
  return screens;
}

TEST(Png, ReadsBackPixelForPixel) {
  const Image image = chart_image(line_chart({0, 1}, {0, 1}), {320, 200});
  const std::string bytes = encode_png(image);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  ASSERT_NE(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()), 0);
  png.format = PNG_FORMAT_RGBA;
  Image read(static_cast<int>(png.width), static_cast<int>(png.height));
  ASSERT_NE(png_image_finish_read(&png, nullptr, read.pixels.data(), 0, nullptr), 0);
  EXPECT_TRUE(read.pixels == image.pixels);
}

TEST(Gif, PlaysBackAsItWasFilmed) {
  const Image first = chart_image(line_chart({0, 1}, {0, 1}), {320, 200});
  const std::vector<Image> frames{first, first, chart_image(line_chart({0, 1}, {1, 0}), {320, 200})};
  GifEncoder gif(320, 200);
  for (const Image& frame : frames) gif.add(frame, 4);
  EXPECT_THROW(gif.add(Image(2, 2), 4), std::invalid_argument);

  const std::vector<Image> screens = play(gif.finish());
  ASSERT_EQ(screens.size(), frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    int worst = 0;
    for (std::size_t at = 0; at < first.pixels.size(); ++at) {
      worst = std::max(worst, std::abs(screens[i].pixels[at] - frames[i].pixels[at]));
    }
    EXPECT_LE(worst, 16);
    EXPECT_EQ(screens[i].pixels[0], 255);
  }
}

TEST(Film, TakesAFrameForEachMomentOfTheViewer) {
  Film film({.width = 2, .height = 2, .until = 0.6, .speed = 2, .frames_per_second = 10});
  std::vector<double> times;
  for (; !film.finished(); film.add(Image(2, 2))) times.push_back(film.next_time());
  EXPECT_THAT(times, testing::Pointwise(testing::DoubleEq(), std::vector{0.0, 0.2, 0.4, 0.6}));
}

}  // namespace
}  // namespace phasebox::output
