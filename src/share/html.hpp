#pragma once

// A link as HTML: in a frame, or inside a copy of the page.

#include <string>
#include <string_view>

#include "share/link.hpp"

namespace phasebox::share {

/// The code that puts the link's scene, in the small layout, into another page.
std::string frame_code(Link link, std::string_view site, std::string_view title);

/// A copy of the page that opens on this link. Throws std::runtime_error if `page` is some other file.
std::string page_with(std::string page, const Link& link, std::string_view title);

/// What a browser's tab or a window is called.
inline std::string window_title(std::string_view title) { return std::string(title) + " - Phasebox"; }

}  // namespace phasebox::share
