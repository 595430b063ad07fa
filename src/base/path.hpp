#pragma once

// On Windows a path made straight from a std::string is read in the local code page. These are UTF-8.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace phasebox::base {

inline std::filesystem::path to_path(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// The path in an environment variable, if it is set. Windows's getenv would lose letters outside the code
/// page.
inline std::optional<std::filesystem::path> path_in_environment(const char* variable) {
#ifdef _WIN32
  const wchar_t* value = _wgetenv(std::filesystem::path(variable).c_str());
#else
  const char* value = std::getenv(variable);
#endif
  if (value == nullptr || value[0] == 0) return std::nullopt;
  return value;
}

}  // namespace phasebox::base
