#include "output/system_fonts.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/path.hpp"
#include "base/text.hpp"

namespace phasebox::output {
namespace {

namespace fs = std::filesystem;

/// A font file's map from characters to glyphs, read without the rest of the file, since a system has
/// hundreds. Only the map for the Basic Multilingual Plane (format 4) is used.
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

}  // namespace phasebox::output
