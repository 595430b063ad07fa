#pragma once

#include <string_view>

#include "share/link.hpp"

namespace phasebox::app {

/// What the page's address asks for.
struct Opening {
  scene::Document document;
  share::Link link;
};

/// `own` is the link that was written into this copy of the page, and counts if the address names no scene.
/// Throws share::BadLink.
Opening read_opening(std::string_view address, std::string_view own);

}  // namespace phasebox::app
