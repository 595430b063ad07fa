#pragma once

// The system's fonts, for the scripts that the built-in ones lack.

#include <filesystem>
#include <vector>

namespace phasebox::output {

/// Where this platform keeps fonts.
std::vector<std::filesystem::path> system_font_folders();

/// A few font files from these folders that between them hold the characters, or those that any holds.
std::vector<std::filesystem::path> fonts_covering(
    std::vector<char32_t> characters,
    const std::vector<std::filesystem::path>& folders = system_font_folders());

}  // namespace phasebox::output
