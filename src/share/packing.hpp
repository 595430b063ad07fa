#pragma once

// Text in a link: raw deflate, then base64url with no padding.

#include <cstddef>
#include <string>
#include <string_view>

namespace phasebox::share {

std::string packed(std::string_view text);

/// Takes the text's size from `room`. Throws BadLink, having inflated little more than that.
std::string unpacked(std::string_view letters, std::size_t& room);

}  // namespace phasebox::share
