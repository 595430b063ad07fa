#include "scene/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

/// Nothing if the bytes are not in this encoding.
std::optional<std::string> utf8_from(const char* encoding, std::string_view bytes) {
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(
      iconv_open("UTF-8", encoding), iconv_close);
  std::string text(3 * bytes.size(), '\0');  // No byte becomes more than three.
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  if (iconv(converter.get(), &in, &left, &out, &room) == static_cast<std::size_t>(-1)) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

std::optional<std::string> utf8_from(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF")) return utf8_from("UTF-16BE", bytes);
  if (bytes.starts_with("\xFF\xFE")) return utf8_from("UTF-16LE", bytes);
  const std::optional<std::string> text = utf8_from("UTF-8", bytes);
  return text ? text : utf8_from("CP1252", bytes);
}

std::string with_plain_lines(std::string_view text, Problems& problems) {
  while (text.starts_with("\uFEFF")) text.remove_prefix(3);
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
  const std::optional<std::string> text = utf8_from(bytes);
  if (!text)
    problems.stop(1, "this is not plain text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8 text");
  return with_plain_lines(*text, problems);
}

}  // namespace phasebox::scene
