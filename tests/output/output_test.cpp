#include <gif_lib.h>
#include <gmock/gmock.h>
#include <png.h>

#include <cmath>
#include <cstring>

#include "output/chart_files.hpp"
#include "output/film.hpp"
#include "output/scale.hpp"
#include "output/system_fonts.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::output {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Chart line_chart(std::vector<double> x, std::vector<double> y) {
  return {
      .title = "Energy",
      .x = {"time"},
      .y = {"energy"},
      .series = {{.label = "Euler", .x = std::move(x), .y = std::move(y), .color = 0xff0000, .width = 3}}};
}

std::vector<std::string> labels(const Scale& scale, double wanted) {
  std::vector<std::string> found;
  for (const Tick& tick : scale.ticks(wanted)) found.push_back(tick.label);
  return found;
}

/// The smallest box around the pure red pixels below the legend.
Box red_extent(const Image& image) {
  Box box{{1e9, -1}, {1e9, -1}};
  for (int y = image.height * 14 / 100; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const std::uint8_t* pixel = &image.pixels[(std::size_t{1} * y * image.width + x) * 4];
      if (pixel[0] < 250 || pixel[1] > 30) continue;
      box = {{std::min<double>(box.x.min, x), std::max<double>(box.x.max, x)},
             {std::min<double>(box.y.min, y), std::max<double>(box.y.max, y)}};
    }
  }
  return box;
}

TEST(Scale, TicksAreRoundAndToldApart) {
  EXPECT_THAT(labels(Scale(line_chart({-0.2, 0.4}, {0, 1}), Along::x), 4),
              ElementsAre("−0.2", "0", "0.2", "0.4"));
  EXPECT_THAT(labels(Scale(line_chart({0, 1}, {1, 1 + 2e-9}), Along::y), 3),
              ElementsAre("1", "1.000000001", "1.000000002"));
  Chart chart = line_chart({0, 1, 2}, {1e-6, -5, 1e2});
  chart.y.logarithmic = true;
  EXPECT_THAT(labels(Scale(chart, Along::y), 5), ElementsAre("10⁻⁶", "10⁻⁴", "10⁻²", "1", "10²"));
  EXPECT_NEAR(Scale(chart, Along::y).share(1e-2), 0.5, 1e-12);
  EXPECT_NEAR(Scale(chart, Along::y).part(0.5, 1).min, 1e-2, 1e-14);
}

TEST(Chart, StacksEachSignOnItsOwnSide) {
  std::vector<Series> layers{{.x = {0}, .y = {2}}, {.x = {0}, .y = {-1}}, {.x = {0}, .y = {3}}};
  stack(layers);
  EXPECT_EQ(std::pair(layers[1].base[0], layers[1].y[0]), std::pair(0.0, -1.0));
  EXPECT_EQ(std::pair(layers[2].base[0], layers[2].y[0]), std::pair(2.0, 5.0));
  EXPECT_EQ(chart_csv({.series = layers}), "series,x,y\nseries 1,0,2\nseries 2,0,-1\nseries 3,0,3\n");
}

TEST(Chart, UsersTextStaysText) {
  Chart chart = line_chart({0.1}, {2});
  chart.series[0].label = "=<b>&";
  const std::string svg = chart_svg(chart);
  EXPECT_THAT(svg, HasSubstr(">=&lt;b&gt;&amp;</text>"));
  EXPECT_THAT(svg, HasSubstr(">time</text>"));
  EXPECT_THAT(svg, HasSubstr(">energy</text>"));
  EXPECT_THAT(chart_csv(chart), HasSubstr("'=<b>&"));
  EXPECT_THROW(chart_file(chart, "plot.pdf"), std::invalid_argument);
}

TEST(Chart, EqualScaleDrawsASquareSquare) {
  Chart chart = line_chart({0, 1, 1, 0, 0}, {0, 0, 1, 1, 0});
  chart.equal_scale = true;
  const Box box = red_extent(chart_image(chart, {800, 500}));
  EXPECT_GT(box.y.max - box.y.min, 250);
  EXPECT_NEAR(box.x.max - box.x.min, box.y.max - box.y.min, 2);
}

TEST(Chart, SurvivesAnyNumbers) {
  const double nan = std::nan("");
  const std::vector<std::vector<double>> cases{{},
                                               {nan, nan, nan},
                                               {0, 0, 0},
                                               {1, HUGE_VAL, 2},
                                               {5e-324, 0, 0},
                                               {-1.7e308, 1.7e308, 0},
                                               {1, -1e100, 1e100}};
  for (const auto& values : cases) {
    for (const int variant : {0, 1, 2, 3}) {
      Chart chart = line_chart({0, 1, 2}, values);
      chart.y.logarithmic = variant == 1;
      if (variant == 2) chart.y.range = Range{0, 1};
      if (variant == 3) chart.series[0].kind = SeriesKind::area;
      EXPECT_THAT(chart_svg(chart), testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
      EXPECT_EQ(chart_image(chart, {160, 100}).width, 160);
    }
  }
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

TEST(Fonts, FindsTheFileThatHoldsAScript) {
  const ScratchFolder cache;
  const std::string places = "<fontconfig><dir>" PHASEBOX_FONT_DIR "</dir><cachedir>" + cache.file("fonts") +
                             "</cachedir></fontconfig>";
  const auto georgian = fonts_covering({U'\u10D0', U'\u10D1'}, places.c_str());
  ASSERT_EQ(georgian.size(), 1);
  EXPECT_EQ(georgian[0].filename(), "DejaVuSans.ttf");
  EXPECT_TRUE(fonts_covering({U'\u632F'}, places.c_str()).empty());
  EXPECT_TRUE(fonts_covering({U'a'}, "<fontconfig><dir>/no such folder</dir></fontconfig>").empty());
}

}  // namespace
}  // namespace phasebox::output
