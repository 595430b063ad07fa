#include "app/browser/glyphs.hpp"

#include <imgui_internal.h>

#include <string>

#include "base/browser/page.hpp"

namespace phasebox::app {
namespace {

bool is_printed(ImFontAtlas* /*atlas*/, ImFontConfig* /*source*/, ImWchar code) { return code > 0xA0; }

bool draw_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/, ImWchar code,
                ImFontGlyph* glyph, float* advance_alone) {
  if (!is_printed(atlas, source, code)) return false;
  constexpr float em_to_line = 0.83F;  // As in Inter.
  const float density = source->RasterizerDensity * baked->RasterizerDensity;
  const emscripten::val drawn =
      base::page_object("canvas2d")
          .call<emscripten::val>("glyph", static_cast<unsigned>(code), em_to_line * baked->Size * density);
  const auto length = [&](const char* name) { return drawn[name].as<float>() / density; };
  if (advance_alone != nullptr) {
    *advance_alone = length("advance");
    return true;
  }
  const int width = drawn["width"].as<int>();
  const int height = drawn["height"].as<int>();
  glyph->Codepoint = code;
  glyph->AdvanceX = length("advance");
  glyph->PackId = ImFontAtlasPackAddRect(atlas, width, height);
  if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
  glyph->X0 = -length("left");
  glyph->Y0 = baked->Ascent - length("above");
  glyph->X1 = glyph->X0 + length("width");
  glyph->Y1 = glyph->Y0 + length("height");
  glyph->Visible = true;
  const auto cover = drawn["cover"].as<std::string>();
  ImFontAtlasBakedSetFontGlyphBitmap(
      atlas, baked, source, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId),
      reinterpret_cast<const unsigned char*>(cover.data()), ImTextureFormat_Alpha8, width);
  return true;
}

}  // namespace

void add_browser_glyphs() {
  static ImFontLoader loader;
  loader.Name = "browser";
  loader.FontSrcContainsGlyph = is_printed;
  loader.FontBakedLoadGlyph = draw_glyph;
  ImFontConfig source;
  source.MergeMode = true;
  source.FontLoader = &loader;
  ImGui::GetIO().Fonts->AddFont(&source);
}

}  // namespace phasebox::app
