#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace phasebox::base {

/// A file compiled into the program by cmake/embed.cmake.
struct Resource {
  std::string_view name;
  std::string_view bytes;
};

inline std::optional<std::string_view> find_resource(std::span<const Resource> resources,
                                                     std::string_view name) {
  for (const Resource& resource : resources) {
    if (resource.name == name) return resource.bytes;
  }
  return std::nullopt;
}

}  // namespace phasebox::base
