#pragma once

// The system's fonts, for the scripts that the built-in ones lack.

#include <filesystem>
#include <vector>

namespace phasebox::output {

/// Where each platform keeps fonts, for fontconfig. Its own file of settings will not do: the library looks
/// for that where it was installed, and a package is unpacked somewhere else.
inline constexpr const char* system_font_places = R"(<fontconfig>
  <dir>/usr/share/fonts</dir> <dir>/usr/local/share/fonts</dir> <dir prefix="xdg">fonts</dir> <dir>~/.fonts</dir>
  <dir>/System/Library/Fonts</dir> <dir>/Library/Fonts</dir> <dir>~/Library/Fonts</dir>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
  <cachedir prefix="xdg">fontconfig</cachedir>)"
#ifdef _WIN32
                                                  "<dir>WINDOWSFONTDIR</dir> <dir>WINDOWSUSERFONTDIR</dir>"
#endif
                                                  "</fontconfig>";

/// A few font files from these places that between them hold the characters, or those that any holds.
std::vector<std::filesystem::path> fonts_covering(std::vector<char32_t> characters,
                                                  const char* places = system_font_places);

}  // namespace phasebox::output
