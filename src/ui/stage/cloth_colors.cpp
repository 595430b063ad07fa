#include "ui/stage/cloth_colors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "output/scale.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {

using scene::ClothLook;

std::vector<float> cloth_measures(const physics::Sheet& sheet, const sim::LaneFrame& lane, ClothLook look) {
  std::vector<float> measures(std::size_t{sheet.columns} * sheet.rows);
  if (look == ClothLook::speed) {
    for (std::size_t k = 0; k < measures.size() && sheet.first + k < lane.velocities.size(); ++k)
      measures[k] = glm::length(lane.velocities[sheet.first + k]);
    return measures;
  }
  const auto thread = [&](std::size_t from, std::size_t to, double rest) {
    if (!(rest > 0)) return;
    const double length = glm::distance(lane.positions[sheet.first + from], lane.positions[sheet.first + to]);
    const auto strain = static_cast<float>(length / rest - 1);
    for (const std::size_t end : {from, to}) {
      if (std::abs(strain) > std::abs(measures[end])) measures[end] = strain;
    }
  };
  for (std::size_t k = 0; k < measures.size(); ++k) {
    if (k % sheet.columns > 0) thread(k - 1, k, sheet.across);
    if (k >= sheet.columns) thread(k - sheet.columns, k, sheet.down);
  }
  return measures;
}

double largest_measure(const sim::Shape& shape, const sim::LaneFrame& lane, ClothLook look) {
  float largest = 0;
  for (const physics::Sheet& sheet : shape.sheets) {
    for (const float measure : cloth_measures(sheet, lane, look)) largest = std::max(largest, measure);
  }
  return largest;
}

double widened_scale(double so_far, const sim::Frame& frame, ClothLook look) {
  std::vector<double> largest;
  largest.reserve(frame.lanes.size());
  for (const sim::LaneFrame& lane : frame.lanes) largest.push_back(largest_measure(*frame.shape, lane, look));
  // A lane that blows up goes off the scale, and does not take the others' colours with it.
  const auto [least, most] = std::ranges::minmax(largest);
  const double wanted = look == ClothLook::strain ? std::clamp(std::min(most, 50 * least), 0.01, 1.0)
                                                  : std::min(most, 3 * least);
  return wanted > so_far && std::isfinite(wanted) ? output::round_step(wanted) : so_far;
}

Color cloth_color(float share, ClothLook look) {
  // Both run between hues that colour-blind readers can tell apart.
  constexpr std::array<std::uint32_t, 3> strain{0x2F7FE0, 0xE4E2DC, 0xE8451E};
  constexpr std::array<std::uint32_t, 3> speed{0x4650A8, 0x25B79B, 0xFBE84A};
  const auto& stops = look == ClothLook::strain ? strain : speed;
  const float place = std::clamp(look == ClothLook::strain ? share + 1 : 2 * share, 0.0F, 2.0F);
  return place < 1 ? mixed(from_rgb(stops[0]), from_rgb(stops[1]), place)
                   : mixed(from_rgb(stops[1]), from_rgb(stops[2]), std::isnan(place) ? 1 : place - 1);
}

void paint_stretch_note(Canvas& canvas, const sim::Shape& shape, const sim::LaneFrame& lane) {
  const double percent = 100 * largest_measure(shape, lane, ClothLook::strain);
  const Rect area = canvas.camera().area();
  const char* const what = area.size().x > px(250) ? "longest thread stretched" : "stretched";
  const std::string text =
      percent < 1e4 ? fmt::format("{} {:.{}f} %", what, percent, percent < 10 ? 1 : 0) : "torn apart";
  canvas.text({area.center().x, area.min.y + px(34)}, {0.5F, 0}, text, theme().muted);
}

void paint_cloth_key(Canvas& canvas, ClothLook look, double full_color) {
  const bool strain = look == ClothLook::strain;
  const glm::vec2 corner(canvas.camera().area().min.x + px(16), canvas.camera().area().max.y - px(34));
  const glm::vec2 size(px(190), px(9));
  constexpr int pieces = 24;
  for (int i = 0; i < pieces; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / pieces;
    const glm::vec2 left = corner + glm::vec2(size.x * static_cast<float>(i) / pieces, 0);
    canvas.box({left, left + glm::vec2(size.x / pieces, size.y)},
               cloth_color(strain ? 2 * share - 1 : share, look));
  }
  const std::string most = strain ? number(100 * full_color) + " %" : number(full_color);
  canvas.text(corner - glm::vec2(0, px(3)), {0, 1}, strain ? "squeezed – stretched" : "speed", theme().muted,
              Font::tiny);
  canvas.text(corner + glm::vec2(0, size.y + px(2)), {0, 0}, strain ? "−" + most : "0", theme().muted,
              Font::tiny);
  canvas.text(corner + size + glm::vec2(0, px(2)), {1, 0}, most + " or more", theme().muted, Font::tiny);
}

}  // namespace phasebox::ui
