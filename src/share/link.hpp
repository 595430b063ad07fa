#pragma once

// What a link holds, and how the part of its address from `#` on spells that.

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "scene/document.hpp"

namespace phasebox::share {

/// A scene that a lecture's slides show. Its name has no folder.
struct Guest {
  std::string name;
  std::string text;

  bool operator==(const Guest&) const = default;
};

struct Link {
  std::optional<std::string> builtin;
  std::optional<std::string> text;
  std::vector<Guest> guests;
  std::optional<std::size_t> slide;  ///< From 1.
  bool embed = false;
  std::optional<bool> dark;

  bool operator==(const Link&) const = default;
};

/// A link comes from someone else, so it may hold less than a file: of text, and of particles in all lanes.
inline constexpr std::size_t most_link_bytes = std::size_t{2} << 20;
inline constexpr std::size_t most_link_particles = 500'000;

/// what() is a sentence for whoever followed the link, or tried to make it.
struct BadLink : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

/// The scene, with the files that its slides name. A `next` that names a file is left out. Throws
/// scene::Error if a slide's scene cannot be shown.
Link link_to(const scene::Document& document);

/// Throws BadLink if the scene is past what a link may hold.
void check_size(const scene::Scene& scene);
void check_size(const Link& link);

/// Only letters, digits and `#&=.-_`, so it needs no escaping anywhere.
std::string fragment_of(const Link& link);

/// Unknown keys are ignored. Throws BadLink, also if its texts have more than `most_bytes` together.
Link read_fragment(std::string_view fragment, std::size_t most_bytes = most_link_bytes);

/// The whole address. `site` is where the page is, and may be empty.
std::string address_of(const Link& link, std::string_view site);

}  // namespace phasebox::share
