#include "output/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace phasebox::output {
namespace {

constexpr int palette_size = 128;
constexpr GifByteType unchanged = palette_size - 1;  ///< The transparent entry.

using Rgb = std::uint32_t;

struct Shade {
  Rgb rgb = 0;
  std::size_t pixels = 0;
};

Rgb rgb_at(const Image& image, int x, int y) {
  const std::uint8_t* pixel = &image.pixels[(std::size_t{1} * y * image.width + x) * 4];
  return Rgb{pixel[0]} << 16 | Rgb{pixel[1]} << 8 | pixel[2];
}

int channel(Rgb rgb, int shift) { return static_cast<int>(rgb >> shift & 0xFF); }

/// Similar shades, and the channel in which they differ most.
struct Group {
  explicit Group(std::span<Shade> members) : shades(members) {
    for (const int candidate : {0, 8, 16}) {
      const auto [least, most] = std::minmax_element(shades.begin(), shades.end(), [&](Shade a, Shade b) {
        return channel(a.rgb, candidate) < channel(b.rgb, candidate);
      });
      const int range = channel(most->rgb, candidate) - channel(least->rgb, candidate);
      if (range <= spread) continue;
      spread = range;
      shift = candidate;
      middle = channel(least->rgb, candidate) + range / 2;
    }
  }

  std::span<Shade> shades;
  int spread = 0;
  int shift = 0;
  int middle = 0;
};

struct ColorTable {
  std::array<GifColorType, palette_size> colors{};
  std::unordered_map<Rgb, GifByteType> entries;
};

/// Halves the most varied group until the palette is full. Each group is then shown as its commonest shade
/// and not as its mean, which keeps flat backgrounds exact from frame to frame.
ColorTable choose_palette(const std::unordered_map<Rgb, std::size_t>& counts) {
  std::vector<Shade> shades;
  shades.reserve(counts.size());
  for (const auto& [rgb, pixels] : counts) shades.push_back({rgb, pixels});
  std::vector<Group> groups;
  if (!shades.empty()) groups.emplace_back(shades);
  while (!groups.empty() && groups.size() < unchanged) {
    Group& widest = *std::max_element(groups.begin(), groups.end(),
                                      [](const Group& a, const Group& b) { return a.spread < b.spread; });
    if (widest.spread == 0) break;
    const std::span<Shade> all = widest.shades;
    const auto cut = std::partition(all.begin(), all.end(), [&](Shade shade) {
      return channel(shade.rgb, widest.shift) <= widest.middle;
    });
    widest = Group({all.begin(), cut});
    groups.emplace_back(std::span(cut, all.end()));
  }

  ColorTable palette;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Rgb rgb = std::max_element(groups[i].shades.begin(), groups[i].shades.end(), [](Shade a, Shade b) {
                      return std::pair(a.pixels, a.rgb) < std::pair(b.pixels, b.rgb);
                    })->rgb;
    palette.colors.at(i) = {static_cast<GifByteType>(rgb >> 16), static_cast<GifByteType>(rgb >> 8),
                            static_cast<GifByteType>(rgb)};
    for (const Shade shade : groups[i].shades) palette.entries[shade.rgb] = static_cast<GifByteType>(i);
  }
  return palette;
}

}  // namespace

struct GifEncoder::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (file != nullptr) EGifCloseFile(file, nullptr);
  }

  void check(int result) const {
    if (result != GIF_OK)
      throw std::runtime_error(std::string("cannot make a GIF: ") + GifErrorString(file->Error));
  }

  bool changed(const Image& frame, int x, int y) const {
    return previous.pixels.empty() || rgb_at(frame, x, y) != rgb_at(previous, x, y);
  }

  std::string bytes;
  GifFileType* file = nullptr;
  Image previous;
};

GifEncoder::GifEncoder(int width, int height) : state_(std::make_unique<State>()) {
  if (std::min(width, height) < 1 || std::max(width, height) > 0xFFFF) {
    throw std::invalid_argument("a GIF cannot have that size");
  }
  const auto write = [](GifFileType* file, const GifByteType* data, int size) {
    static_cast<std::string*>(file->UserData)->append(data, data + size);
    return size;
  };
  GifFileType* file = state_->file = EGifOpen(&state_->bytes, write, nullptr);
  if (file == nullptr) throw std::bad_alloc();
  EGifSetGifVersion(file, true);
  state_->check(EGifPutScreenDesc(file, width, height, 8, 0, nullptr));

  constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
  state_->check(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
  state_->check(EGifPutExtensionBlock(file, 11, "NETSCAPE2.0"));
  state_->check(EGifPutExtensionBlock(file, 3, loop_for_ever.data()));
  state_->check(EGifPutExtensionTrailer(file));
}

GifEncoder::~GifEncoder() = default;

void GifEncoder::add(const Image& frame, int hundredths) {
  GifFileType* file = state_->file;
  if (file == nullptr || frame.width != file->SWidth || frame.height != file->SHeight) {
    throw std::invalid_argument("the frame does not belong to this animation");
  }
  std::unordered_map<Rgb, std::size_t> counts;
  int left = frame.width - 1;
  int top = frame.height - 1;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      if (!state_->changed(frame, x, y)) continue;
      ++counts[rgb_at(frame, x, y)];
      left = std::min(left, x);
      right = std::max(right, x);
      top = std::min(top, y);
      bottom = y;
    }
  }
  if (counts.empty()) left = top = 0;

  ColorTable palette = choose_palette(counts);
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  state_->check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, 4, extension.data()));
  const std::unique_ptr<ColorMapObject, void (*)(ColorMapObject*)> map(
      GifMakeMapObject(palette_size, palette.colors.data()), GifFreeMapObject);
  state_->check(EGifPutImageDesc(file, left, top, right - left + 1, bottom - top + 1, false, map.get()));

  std::vector<GifPixelType> row;
  for (int y = top; y <= bottom; ++y) {
    row.clear();
    for (int x = left; x <= right; ++x) {
      row.push_back(state_->changed(frame, x, y) ? palette.entries.at(rgb_at(frame, x, y)) : unchanged);
    }
    state_->check(EGifPutLine(file, row.data(), static_cast<int>(row.size())));
  }
  state_->previous = frame;
}

std::string GifEncoder::finish() {
  if (state_->file != nullptr) EGifCloseFile(std::exchange(state_->file, nullptr), nullptr);
  return std::move(state_->bytes);
}

}  // namespace phasebox::output
