#include "scene/cleanup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/decimal_comma.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/markup.hpp"

namespace phasebox::scene {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view key_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

std::string_view skip(std::string_view text, std::string_view set) {
  return text.substr(std::min(text.find_first_not_of(set), text.size()));
}

/// The first character as it was meant; a line's end at the end of the text.
base::Character plain_first(std::string_view text) {
  if (text.empty()) return {'\n', 0};
  if (static_cast<unsigned char>(text[0]) < 0x80) return {static_cast<char32_t>(text[0]), 1};
  const base::Character first = base::first_character(text);
  return {base::plain_character(first.code), first.length};
}

bool ends_word(char32_t c) {
  switch (c) {
    case ' ':
    case '\t':
    case '\n':
    case '#':
    case '=':
    case ',':
    case ';':
    case '[':
    case ']':
    case '{':
    case '}':
    case '"':
    case '\'': return true;
    default: return false;
  }
}

/// True if the line can only be a `key = value` or a header, so not the rest of a list.
bool starts_statement(std::string_view line) {
  line = skip(line, " \t");
  const bool header = line.starts_with('[');
  line = skip(line, "[");
  if (line.empty() || !base::is_letter(line[0])) return false;
  return skip(skip(line, key_characters), " \t").starts_with(header ? ']' : '=');
}

/// `.5` to `0.5`, and `5.` to `5.0`.
void complete_number(std::string& word) {
  const std::size_t point = word.find('.');
  if (point == npos || !base::parse_number(word)) return;
  if (point + 1 == word.size() || !base::is_digit(word[point + 1])) word.insert(point + 1, "0");
  if (point == 0 || !base::is_digit(word[point - 1])) word.insert(point, "0");
}

/// TOML would read the \theta of "$\theta$" as a tab and "heta", and refuse \alpha and \$.
std::string with_maths_escaped(std::string_view text) {
  std::string escaped;
  bool in_maths = false;
  bool single = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // The second dollar of "$$" goes with the first.
    if (text[at] == '$' && !escaped.ends_with('$')) in_maths = !in_maths && text.find('$', at + 1) != npos;
    escaped += text[at];
    if (text[at] != '\\' || at + 1 == text.size()) continue;
    const std::string_view after = text.substr(++at);
    const std::string_view word(after.begin(), std::ranges::find_if_not(after, base::is_letter));
    // Any other word is maths too, unless it may be a line break, a tab or a character's number.
    const bool numbered = after.substr(1, 4).find_first_not_of("0123456789abcdefABCDEF") == npos;
    const bool is_word =
        is_maths_word(word) ||
        (word.size() > 1 && std::string_view(numbered ? "ntuU" : "nt").find(word[0]) == npos);
    const bool is_sign = std::string_view(",;:!|{} ").find(after[0]) != npos;
    if (after[0] == '$' || (in_maths && (is_sign || is_word))) escaped += '\\';
    // Where commands have one backslash, two of them end a matrix's row.
    single = single || (in_maths && word == "begin");
    if (single && in_maths && after[0] == '\\') escaped += "\\\\";
    escaped += after[0];
  }
  return escaped;
}

class Cleaner {
 public:
  Cleaner(std::string_view text, Problems& problems) : rest_(text), problems_(problems) {
    clean_.text.reserve(text.size());
  }

  CleanText run() && {
    while (!rest_.empty()) {
      const auto [c, length] = plain_first(rest_);
      if (c == '\n') {
        end_line();
      } else if (c == ' ' || c == '\t' || c == 0) {
        pass(length, c);
      } else if (c == '#') {
        comment();
      } else if (!in_statement_ && (rest_.starts_with("```") || rest_.starts_with("~~~"))) {
        rest_.remove_prefix(line_length());
      } else {
        if (!in_statement_) begin_statement(c == '[');
        token(c, length);
      }
    }
    end_statement();
    return std::move(clean_);
  }

 private:
  struct Bracket {
    char kind;
    int line;
    bool after_comma = false;
    bool has_item = false;
    base::ListCommas commas;
  };

  void pass(std::size_t length, char32_t as) {
    if (as != 0) clean_.text += static_cast<char>(as);
    rest_.remove_prefix(length);
  }

  void copy(std::size_t length) {
    clean_.text += rest_.substr(0, length);
    rest_.remove_prefix(length);
  }

  std::size_t line_length() const { return std::min(rest_.find('\n'), rest_.size()); }
  Statement& statement() { return clean_.statements.back(); }

  bool awaits_value() {
    return statement().value > 0 &&
           skip(std::string_view(clean_.text).substr(statement().value), " \t\n").empty();
  }

  void flaw(int line, std::string message) {
    if (!statement().broken) problems_.add(line, std::move(message));
    statement().broken = true;
  }

  void count_value() {
    if (++values_ <= limits::values) return;
    problems_.stop(line_,
                   "the scene has too many values; the limit is " + base::format_count(limits::values));
  }

  void check_nesting(std::size_t depth) {
    if (depth <= limits::nesting) return;
    problems_.stop(line_, fmt::format("this is nested too deeply; the limit is {} levels", limits::nesting));
  }

  void begin_statement(bool header) {
    clean_.statements.push_back(
        {.begin = static_cast<std::uint32_t>(clean_.text.size()), .line = line_, .header = header});
    in_statement_ = true;
    in_value_ = false;
    dots_ = 0;
    if (header) count_value();
  }

  void end_statement() {
    if (!in_statement_) return;
    if (!open_.empty()) {
      flaw(open_.back().line, fmt::format("this \"{}\" is never closed", open_.back().kind));
    } else if (awaits_value()) {
      flaw(statement().line, "a value is missing after \"=\"");
    } else if (!statement().header && statement().value == 0) {
      flaw(statement().line, "expected `key = value` or a [table]; a comment starts with #");
    }
    open_.clear();
    in_statement_ = false;
  }

  void end_line() {
    if (!open_.empty() && open_.back().kind == '{') {
      flaw(open_.back().line, "a table in { } must be closed on the line where it opens");
    }
    pass(1, '\n');
    ++line_;
    const bool in_braces = !open_.empty() && open_.back().kind == '{' && !rest_.starts_with('[');
    if (open_.empty() || (!in_braces && starts_statement(rest_))) end_statement();
  }

  void comment() {
    if (in_statement_ && awaits_value()) {
      flaw(line_, "a value is missing; # starts a comment, so a colour needs quotes: \"#e69f00\"");
    }
    pass(plain_first(rest_).length, '#');
    copy(line_length());
  }

  void token(char32_t c, std::size_t length) {
    if (c == '"' || c == '\'') return text(static_cast<char>(c));
    if (!ends_word(c)) return word();
    if (c == '=') {
      if (statement().value == 0) statement().value = static_cast<std::uint32_t>(clean_.text.size() + 1);
      in_value_ = !statement().header;
    } else if (c == ';') {
      if (!open_.empty()) open_.back().commas.add_spaced();
      check_commas();
      flaw(line_, "a semicolon has no meaning here; a comma parts a list's items, and # starts a comment");
    } else if (statement().header) {
      // Its brackets are toml++'s to check.
    } else if (c == '[' || c == '{') {
      begin_item();
      open_.push_back({.kind = static_cast<char>(c), .line = line_});
      check_nesting(open_.size());
      in_value_ = c == '[';
    } else if (!open_.empty() && c == ',') {
      open_.back().after_comma = true;
      in_value_ = open_.back().kind == '[';
    } else if (!open_.empty()) {
      check_commas();
      open_.pop_back();
      in_value_ = true;
    }
    if (c == '=' || c == ',') dots_ = 0;
    pass(length, c);
  }

  void begin_item() {
    count_value();
    if (open_.empty()) return;
    Bracket& list = open_.back();
    if (list.has_item && !(list.after_comma && clean_.text.back() == ',')) list.commas.add_spaced();
    list.has_item = true;
    list.after_comma = false;
  }

  void check_commas(bool fits = true) {
    if (open_.empty()) return;
    if (const auto complaint = open_.back().commas.complaint(fits)) flaw(line_, *complaint);
  }

  void note_comma_after(const std::string& word) {
    if (!rest_.starts_with(',')) return;
    const std::string_view next = rest_.substr(1, rest_.find_first_not_of("0123456789.", 1) - 1);
    if (open_.empty() || open_.back().kind == '{') {
      if (const auto complaint = base::comma_in_number(word, next)) flaw(line_, *complaint);
      return;
    }
    open_.back().commas.add_bare(word, next);
    // No number in TOML begins as 05 does.
    if (next.size() > 1 && next[0] == '0' && next.find('.') == npos) check_commas(false);
  }

  void word() {
    std::string word;
    for (auto next = plain_first(rest_); !ends_word(next.code); next = plain_first(rest_)) {
      if (next.code != 0) base::append_character(word, next.code);
      rest_.remove_prefix(next.length);
    }
    if (in_value_) {
      begin_item();
      mend_value(word);
    } else {
      mend_key(word);
    }
    clean_.text += word;
  }

  void mend_key(std::string& word) {
    dots_ += static_cast<std::size_t>(std::ranges::count(word, '.'));
    if (std::ranges::all_of(word, [](unsigned char c) { return c < 0x80; })) return check_nesting(dots_);
    if (word.find_first_of(".\\") != npos) return flaw(line_, base::in_quotes(word) + " cannot be a key");
    word = '"' + word + '"';  // TOML wants ω in quotes.
  }

  static bool has_other_base(std::string_view word) {
    const auto is = [&](std::string_view prefix, std::string_view digits) {
      return word.starts_with(prefix) && skip(word.substr(2), digits).empty();
    };
    return is("0x", "0123456789abcdefABCDEF_") || is("0o", "01234567_") || is("0b", "01_");
  }

  void mend_value(std::string& word) {
    const std::string_view magnitude = skip(word, "+-");
    if (magnitude.find_first_of("0123456789.") == 0 && skip(magnitude, "0123456789._eE+-").empty()) {
      complete_number(word);
      return note_comma_after(word);
    }
    const std::string lower = base::lowercase(magnitude);
    if (lower == "true" || lower == "false" || lower == "nan" || lower == "inf") {
      word = base::lowercase(word);
    } else if (lower == "yes" || lower == "no" || lower == "on" || lower == "off") {
      flaw(line_, fmt::format("write true or false, not {}", lower));
    } else if (!has_other_base(word)) {
      flaw(line_,
           base::in_quotes(word) + " is not a number; a word or an expression needs quotes, as in \"2*k\"");
    }
  }

  /// How many bytes the next `count` quotes of this kind take; 0 if there are not so many.
  static std::size_t quotes_length(std::string_view text, char quote, int count) {
    std::size_t length = 0;
    for (int i = 0; i < count; ++i) {
      const auto next = plain_first(text.substr(length));
      if (next.code != static_cast<char32_t>(quote)) return 0;
      length += next.length;
    }
    return length;
  }

  static bool ends_value(std::string_view text) {
    while (plain_first(text).code == ' ' || plain_first(text).code == '\t') {
      text.remove_prefix(plain_first(text).length);
    }
    return std::u32string_view(U"\n,]}#=").find(plain_first(text).code) != npos;
  }

  /// Where the text that starts `rest_` closes, or npos. A curly quote closes only where a value can end, so
  /// that those inside it stay.
  std::size_t find_closing(char quote, int count, bool curly) const {
    const std::string straight(static_cast<std::size_t>(count), quote);
    for (std::size_t at = 0; at < rest_.size() && (count == 3 || rest_[at] != '\n'); ++at) {
      if (!curly && rest_[at] != quote && rest_[at] != '\\') continue;
      const std::string_view here = rest_.substr(at);
      if (quote == '"' && here[0] == '\\') {
        if (!here.starts_with("\\\n")) ++at;
      } else if (here.starts_with(straight)) {
        // A long text may end in one or two quotes of its own.
        return count == 1 ? at : at + std::min<std::size_t>(here.size() - skip(here, straight).size() - 3, 2);
      } else if (curly && base::first_character(here).length > 0) {
        const std::size_t length = quotes_length(here, quote, count);
        if (length > 0 && ends_value(here.substr(length))) return at;
      }
    }
    return npos;
  }

  void text(char quote) {
    if (in_value_) begin_item();
    const int count = quotes_length(rest_, quote, 3) > 0 ? 3 : 1;
    const std::size_t opening = quotes_length(rest_, quote, count);
    rest_.remove_prefix(opening);
    std::size_t closing = find_closing(quote, count, opening > static_cast<std::size_t>(count));
    if (closing == npos) closing = find_closing(quote, count, true);
    if (closing == npos) {
      flaw(line_, count == 3
                      ? "these three quotes are never closed"
                      : "this quote is never closed; a text of several lines goes between \"\"\" and \"\"\"");
      open_.clear();
      return copy(count == 3 ? rest_.size() : line_length());
    }
    if (closing > limits::text_bytes)
      problems_.stop(line_, fmt::format("this is too long; the limit for any text in quotes is {} MB",
                                        limits::text_bytes >> 20));
    line_ += static_cast<int>(std::ranges::count(rest_.substr(0, closing), '\n'));
    clean_.text.append(static_cast<std::size_t>(count), quote);
    const std::string_view inside = rest_.substr(0, closing);
    clean_.text += quote == '"' ? with_maths_escaped(inside) : std::string(inside);
    rest_.remove_prefix(closing);
    clean_.text.append(static_cast<std::size_t>(count), quote);
    rest_.remove_prefix(quotes_length(rest_, quote, count));
  }

  std::string_view rest_;
  Problems& problems_;
  CleanText clean_;
  std::vector<Bracket> open_;
  int line_ = 1;
  std::size_t values_ = 0;
  std::size_t dots_ = 0;  ///< In the present key.
  bool in_statement_ = false;
  bool in_value_ = false;
};

}  // namespace

CleanText clean_up(std::string_view text, Problems& problems) { return Cleaner(text, problems).run(); }

}  // namespace phasebox::scene
