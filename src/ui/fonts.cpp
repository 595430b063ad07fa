#include "ui/fonts.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/fonts.hpp"

namespace phasebox::ui {
namespace {

namespace fs = std::filesystem;

// Dear ImGui merges at most 16 sources into a font.
constexpr std::size_t most_fallbacks = 12;

/// A font file's map from characters to glyphs, read without the rest of the file, since a system has
/// hundreds. Only the map for the Basic Multilingual Plane (format 4) is used: Dear ImGui draws no more.
class CharacterMap {
 public:
  explicit CharacterMap(const fs::path& path) : file_(path, std::ios::binary) {
    load(0, 16);
    const std::size_t start = bytes_.starts_with("ttcf") ? number(12, 4) : 0;
    load(start, 2048);
    std::size_t cmap = 0;
    bool outlines = false;
    for (std::size_t i = 0, at = 12; i < number(4, 2) && at + 16 <= bytes_.size(); ++i, at += 16) {
      const std::string tag = bytes_.substr(at, 4);
      if (tag == "cmap") cmap = number(at + 8, 4);
      outlines = outlines || tag == "glyf" || tag == "CFF ";
    }
    if (outlines && cmap > 0) load_subtable(cmap);
  }

  bool holds(char32_t code) const {
    for (std::size_t i = 0; i < segments_; ++i) {
      if (code > number(14 + 2 * i, 2)) continue;
      const std::size_t first = number(16 + 2 * (segments_ + i), 2);
      const std::size_t at = 16 + 2 * (3 * segments_ + i);
      return code >= first && (number(at, 2) == 0 || number(at + number(at, 2) + 2 * (code - first), 2) != 0);
    }
    return false;
  }

 private:
  void load(std::size_t offset, std::size_t count) {
    bytes_.resize(count);
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(bytes_.data(), static_cast<std::streamsize>(count));
    bytes_.resize(static_cast<std::size_t>(file_.gcount()));
  }

  /// Big-endian; 0 past the end.
  std::size_t number(std::size_t at, std::size_t length) const {
    std::size_t value = 0;
    if (at + length > bytes_.size()) return 0;
    for (const char byte : std::string_view(bytes_).substr(at, length)) {
      value = 256 * value + static_cast<unsigned char>(byte);
    }
    return value;
  }

  void load_subtable(std::size_t cmap) {
    load(cmap, 256);
    for (std::size_t i = 0, at = 4; i < number(2, 2) && at < bytes_.size(); ++i, at += 8) {
      const bool windows_unicode = number(at, 2) == 3 && number(at + 2, 2) == 1;
      const bool unicode = number(at, 2) == 0 && number(at + 2, 2) <= 3;
      if (!windows_unicode && !unicode) continue;
      load(cmap + number(at + 4, 4), 65536);
      if (number(0, 2) == 4) segments_ = number(6, 2) / 2;
      return;
    }
  }

  std::ifstream file_;
  std::string bytes_;
  std::size_t segments_ = 0;
};

/// Plain sans-serif faces first, as they sit best beside the built-in one.
std::vector<fs::path> font_files(const std::vector<fs::path>& folders) {
  std::vector<std::pair<int, fs::path>> ranked;
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
      const std::string name = base::lowercase(base::to_utf8(entry->path().filename()));
      if (!name.ends_with(".ttf") && !name.ends_with(".otf") && !name.ends_with(".ttc")) continue;
      int rank = name.find("sans") == std::string::npos ? 1 : 0;
      for (const char* style : {"bold", "italic", "oblique", "light", "thin", "black", "medium", "mono"}) {
        if (name.find(style) != std::string::npos) rank += 2;
      }
      if (name.find("lastresort") == std::string::npos) ranked.emplace_back(rank, entry->path());
    }
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<fs::path> files;
  files.reserve(ranked.size());
  for (auto& [rank, path] : ranked) files.push_back(std::move(path));
  return files;
}

ImFont* add_source(std::string_view bytes, bool merge, float size) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.Flags = ImFontFlags_NoLoadError;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                                    static_cast<int>(bytes.size()), size, &config);
}

}  // namespace

std::vector<fs::path> system_font_folders() {
  std::vector<fs::path> folders;
  const auto add_under = [&](const char* variable, const char* folder) {
    if (const char* root = std::getenv(variable)) folders.push_back(fs::path(root) / folder);
  };
#if defined(_WIN32)
  add_under("WINDIR", "Fonts");
  add_under("LOCALAPPDATA", "Microsoft/Windows/Fonts");
#elif defined(__APPLE__)
  folders = {"/System/Library/Fonts", "/Library/Fonts"};
  add_under("HOME", "Library/Fonts");
#else
  folders = {"/usr/share/fonts", "/usr/local/share/fonts"};
  add_under("HOME", ".local/share/fonts");
  add_under("HOME", ".fonts");
#endif
  return folders;
}

std::vector<fs::path> fonts_covering(std::vector<char32_t> characters, const std::vector<fs::path>& folders) {
  std::vector<fs::path> chosen;
  for (const fs::path& path : font_files(folders)) {
    if (characters.empty()) break;
    const CharacterMap map(path);
    if (std::erase_if(characters, [&](char32_t code) { return map.holds(code); }) > 0) chosen.push_back(path);
  }
  return chosen;
}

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
    for (const fs::path& path : fonts_covering(std::move(wanted_), system_font_folders())) {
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
