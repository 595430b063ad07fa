#include "scene/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

/// Where the bytes are not in this encoding, the next `unit` of them become `instead(those bytes)`.
template <class Instead>
std::string utf8_from(const char* encoding, std::string_view bytes, std::size_t unit,
                      const Instead& instead) {
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(
      iconv_open("UTF-8", encoding), iconv_close);
  std::string text(3 * bytes.size(), '\0');  // No byte becomes more than three.
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  while (iconv(converter.get(), &in, &left, &out, &room) == static_cast<std::size_t>(-1)) {
    const std::size_t skipped = std::min(unit, left);
    const std::size_t written = instead(std::string_view(in, skipped)).copy(out, room);
    in += skipped;
    left -= skipped;
    out += written;
    room -= written;
  }
  text.resize(text.size() - room);
  return text;
}

std::string utf8_from(std::string_view bytes) {
  const auto unknown = [](std::string_view) { return std::string("\uFFFD"); };
  // Without a mark, UTF-16 shows in the zero half of its first character.
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0'))
    return utf8_from("UTF-16BE", bytes, 2, unknown);
  if (bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1) return utf8_from("UTF-16LE", bytes, 2, unknown);
  // Byte by byte, since a file that two editors have touched may hold both.
  return utf8_from("UTF-8", bytes, 1,
                   [&](std::string_view byte) { return utf8_from("CP1252", byte, 1, unknown); });
}

std::string with_plain_lines(std::string_view text, Problems& problems) {
  while (text.starts_with("\uFEFF")) text.remove_prefix(3);
  if (text.ends_with('\x1A')) text.remove_suffix(1);  // how DOS ended a file
  std::string plain;
  plain.reserve(text.size());
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text[0]);
    if ((byte >= 0x20 && byte != 0x7F) || byte == '\n' || byte == '\t') {
      plain += text[0];
    } else if (byte != '\r') {
      problems.stop(static_cast<int>(std::ranges::count(plain, '\n')) + 1,
                    "this is not plain text: it holds the control character " +
                        base::printable(text.substr(0, 1)) + "; save it as UTF-8 text");
    } else if (!text.starts_with("\r\n") && !text.starts_with("\r\r\n")) {
      plain += '\n';
    }
  }
  return plain;
}

}  // namespace

std::string decode_text(std::string_view bytes, Problems& problems) {
  if (bytes.starts_with("{\\rtf") || bytes.starts_with("PK\x03\x04")) {
    problems.stop(1, "this is a word processor's document or an archive; save it as plain text");
  }
  return with_plain_lines(utf8_from(bytes), problems);
}

}  // namespace phasebox::scene
