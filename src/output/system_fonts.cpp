#include "output/system_fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>

#include "base/path.hpp"

namespace phasebox::output {

std::vector<std::filesystem::path> fonts_covering(std::vector<char32_t> characters, const char* places) {
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcConfigCreate(), FcConfigDestroy);
  FcConfigParseAndLoadFromMemory(config.get(), reinterpret_cast<const FcChar8*>(places), FcFalse);
  FcConfigBuildFonts(config.get());

  // A plain sans-serif face sits best beside the built-in one.
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:regular:roman")), FcPatternDestroy);
  FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
      FcFontSort(config.get(), wanted.get(), FcFalse, nullptr, &result), FcFontSetDestroy);

  std::vector<std::filesystem::path> chosen;
  for (int i = 0; fonts && i < fonts->nfont; ++i) {
    FcCharSet* held = nullptr;
    FcChar8* file = nullptr;
    FcBool outlines = FcFalse;  // Our painters draw no bitmap fonts.
    FcPatternGetBool(fonts->fonts[i], FC_OUTLINE, 0, &outlines);
    FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &held);
    FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file);
    if (outlines &&
        std::erase_if(characters, [&](char32_t code) { return FcCharSetHasChar(held, code); }) > 0)
      chosen.push_back(base::to_path(reinterpret_cast<const char*>(file)));
  }
  return chosen;
}

}  // namespace phasebox::output
