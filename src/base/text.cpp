#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace phasebox::base {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return {};
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
  return {code, length};
}

void append_character(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

char32_t plain_character(char32_t code) {
  if (code < 0x80) return code;
  const auto among = [&](std::u32string_view set) { return set.find(code) != std::u32string_view::npos; };
  if (among(U"\u00A0\u202F\u205F\u3000") || (code >= 0x2000 && code <= 0x200A)) return ' ';
  if (among(U"\u00AD\u2060\uFEFF") || (code >= 0x200B && code <= 0x200F)) return 0;
  if (code == 0x2212 || (code >= 0x2010 && code <= 0x2015)) return '-';
  if (among(U"\u201C\u201D\u201E\u00AB\u00BB")) return '"';
  if (among(U"\u2018\u2019\u201A")) return '\'';
  if (code >= 0xFF01 && code <= 0xFF5E) return code - 0xFF01 + '!';  // East Asian keyboards' wide forms
  return code;
}

std::string plain_text(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.length == 0) {
      plain += text[0];
    } else if (const char32_t code = plain_character(next.code); code != 0) {
      append_character(plain, code);
    }
    text.remove_prefix(std::max<std::size_t>(next.length, 1));
  }
  return std::string(trim(plain));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.code == '\n') {
      shown += "\\n";
    } else if (next.code < 0x20 || (next.code >= 0x7F && next.code < 0xA0)) {
      shown += fmt::format("\\x{:02x}", next.length == 0 ? static_cast<unsigned char>(text[0])
                                                         : static_cast<unsigned>(next.code));
    } else {
      shown += text.substr(0, next.length);
    }
    text.remove_prefix(std::max<std::size_t>(next.length, 1));
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t cut = 0;
  while (cut < text.size() && cut < longest) {
    cut += std::max<std::size_t>(first_character(text.substr(cut)).length, 1);
  }
  return '"' + printable(text.substr(0, cut)) + (cut < text.size() ? "...\"" : "\"");
}

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > 100) return std::nullopt;
  const std::string typed = lowercase(word);
  const std::string* best = nullptr;
  std::size_t least = typed.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] = std::minmax({typed.size(), candidate.size()});
    if (longer - shorter >= least) continue;
    const std::size_t distance = edit_distance(typed, lowercase(candidate));
    if (distance < least && distance < longer) {
      least = distance;
      best = &candidate;
    }
  }
  if (best != nullptr) return *best;
  for (const std::string& candidate : candidates) {  // "pos" for "position", "length" for "rest_length"
    if (std::min(typed.size(), candidate.size()) < 3) continue;
    if (candidate.find(typed) != std::string::npos || typed.starts_with(candidate)) return candidate;
  }
  return std::nullopt;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  if (const auto near = nearest(word, candidates)) return "; did you mean " + in_quotes(*near) + "?";
  if (candidates.empty() || candidates.size() > 30) return "";
  return "; choose from " + printable(join(candidates));
}

}  // namespace phasebox::base
