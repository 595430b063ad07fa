#include "ui/fonts.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/fonts.hpp"
#include "output/system_fonts.hpp"

namespace phasebox::ui {
namespace {

// Dear ImGui merges at most 16 sources into a font.
constexpr std::size_t most_fallbacks = 12;

ImFont* add_source(std::string_view bytes, bool merge, float size) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.Flags = ImFontFlags_NoLoadError;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                                    static_cast<int>(bytes.size()), size, &config);
}

}  // namespace

void Fonts::want(std::string_view text) {
  constexpr char32_t first_beyond_latin = 0x250;
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);
      continue;
    }
    const auto [code, length] = base::first_character(text);
    text.remove_prefix(std::max<std::size_t>(length, 1));
    if (code < first_beyond_latin || code >= IM_UNICODE_CODEPOINT_MAX || !seen_.insert(code).second) continue;
    if (!regular->IsGlyphInFont(static_cast<ImWchar>(code))) wanted_.push_back(code);
  }
}

void Fonts::update() {
  const std::size_t before = fallbacks_.size();
  if (!wanted_.empty()) {
    for (const std::filesystem::path& path : output::fonts_covering(std::move(wanted_))) {
      try {
        if (fallbacks_.size() < most_fallbacks) fallbacks_.push_back(base::read_file(base::to_utf8(path)));
      } catch (const base::FileError&) {
        continue;  // Its characters stay as boxes.
      }
    }
    wanted_.clear();
  }
  if (regular == nullptr || fallbacks_.size() > before) rebuild();
}

void Fonts::rebuild() {
  const auto builtin = [](std::string_view name) {
    return base::find_resource(output::fonts(), name).value();
  };
  // Sizes are of a whole line, and matter here only in proportion: they give the faces letters of one height.
  const auto make = [&](std::string_view name) {
    ImFont* font = add_source(builtin(name), false, 20);
    add_source(builtin("DejaVuSans.ttf"), true, 19);
    for (const std::string& bytes : fallbacks_) add_source(bytes, true, 22);
    if (add_last_source) add_last_source();
    return font;
  };
  const std::array old{regular, bold, mono};
  regular = make("Inter-Regular.ttf");
  bold = make("Inter-SemiBold.ttf");
  mono = make("SourceCodePro-Regular.ttf");
  ImGui::GetIO().FontDefault = regular;
  for (ImFont* font : old) {
    if (font != nullptr) ImGui::GetIO().Fonts->RemoveFont(font);
  }
}

}  // namespace phasebox::ui
