#include "scene/encoding.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

/// Windows-1252 is the first 256 code points of Unicode, but for 0x80 to 0x9F.
char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u32string_view upper = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(upper.size() == 32);
  return byte >= 0x80 && byte < 0xA0 ? upper[byte - 0x80] : byte;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    const auto byte = [&](std::size_t i) { return char32_t{static_cast<unsigned char>(bytes[at + i])}; };
    return big_endian ? byte(0) << 8 | byte(1) : byte(1) << 8 | byte(0);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    base::append_character(text, (code & 0xFFF800) == 0xD800 ? U'\uFFFD' : code);
  }
  return text;
}

std::string from_bytes(std::string_view bytes, Problems& problems) {
  constexpr auto is_plain = [](unsigned char c) { return (c >= 0x20 && c < 0x7F) || c == '\n' || c == '\t'; };
  std::string text;
  text.reserve(bytes.size());
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // how DOS ended a file
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    std::size_t length = 1;
    if (is_plain(byte)) {
      length = static_cast<std::size_t>(std::ranges::find_if_not(bytes, is_plain) - bytes.begin());
      text += bytes.substr(0, length);
    } else if (byte >= 0x80) {
      length = base::first_character(bytes).length;
      text += bytes.substr(0, length);
      if (length == 0) base::append_character(text, from_windows_1252(byte));
    } else if (byte == '\r') {
      if (!bytes.starts_with("\r\n") && !bytes.starts_with("\r\r\n")) text += '\n';
    } else {
      problems.stop(static_cast<int>(std::ranges::count(text, '\n')) + 1,
                    "this is not plain text: it holds the control character " +
                        base::printable(bytes.substr(0, 1)) + "; save the scene as UTF-8 text");
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes, Problems& problems) {
  if (bytes.starts_with("{\\rtf") || bytes.starts_with("PK\x03\x04")) {
    problems.stop(1, "this is a word processor's document or an archive; save the scene as plain text");
  }
  // Without a mark, UTF-16 shows in the zero half of its first character.
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool big = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  return little || big ? from_bytes(from_utf16(bytes, big), problems) : from_bytes(bytes, problems);
}

}  // namespace phasebox::scene
