#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "cli/cli.hpp"

namespace phasebox::cli {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
  std::optional<sim::Setup> window;  ///< What the window would have opened on.
};

/// Runs a command line as main() does, except that nothing can be drawn.
inline Outcome run_words(const std::vector<std::string>& words) {
  std::ostringstream out;
  std::ostringstream err;
  Outcome outcome;
  Host host{.out = out, .err = err, .open_window = [&](const sim::Setup& setup) { outcome.window = setup; }};
  outcome.status = run(words, host);
  outcome.out = out.str();
  outcome.err = err.str();
  return outcome;
}

/// Splits at spaces as a shell does, minding quotes and stopping at a comment, a pipe or a redirection.
inline std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  char quote = 0;
  bool in_word = false;
  for (const char c : line) {
    if (quote == 0 && c == ' ') {
      in_word = false;
      continue;
    }
    if (!in_word && (c == '#' || c == '|' || c == '>')) break;
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Makes a folder the current one for as long as it lives.
class WorkingIn {
 public:
  explicit WorkingIn(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
  ~WorkingIn() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }
  WorkingIn(const WorkingIn&) = delete;
  WorkingIn& operator=(const WorkingIn&) = delete;

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace phasebox::cli
