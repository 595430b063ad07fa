// toml++'s own functions are compiled here, once.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>

// The definitions above come first.
#include <algorithm>

#include "base/text.hpp"
#include "scene/parse.hpp"

namespace phasebox::scene {
namespace {

/// Parsing starts afresh after each bad line, until it has read this much in all.
constexpr std::size_t retry_bytes = std::size_t{4} << 20;

std::string without_broken_statements(const CleanText& clean) {
  const std::string_view whole = clean.text;
  std::string text;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < clean.statements.size(); ++i) {
    const Statement& statement = clean.statements[i];
    if (!statement.broken) continue;
    const std::size_t cut = statement.value > 0 ? statement.value : statement.begin;
    const std::size_t end = i + 1 < clean.statements.size() ? clean.statements[i + 1].begin : whole.size();
    text += whole.substr(copied, cut - copied);
    if (statement.value > 0) text += "2000-01-01";
    text.append(static_cast<std::size_t>(std::ranges::count(whole.substr(cut, end - cut), '\n')), '\n');
    copied = end;
  }
  return text += whole.substr(copied);
}

std::string explain(std::string_view description) {
  const auto says = [&](std::string_view words) { return description.find(words) != std::string_view::npos; };
  if (const std::size_t colon = description.find(": "); colon != std::string_view::npos) {
    description.remove_prefix(colon + 2);
  }
  std::string message = base::printable(description.substr(0, 200));
  if (says("redefine existing table")) return message + "; a [table] comes once, and a [[table]] may repeat";
  if (says("redefine")) return message + "; the key is given twice in one table";
  if (says("escape sequence")) return message + "; write a backslash twice";
  return "this is not valid TOML: " + message;
}

}  // namespace

std::shared_ptr<const toml::node> parse_toml(CleanText& clean, Problems& problems) {
  for (std::size_t spent = 0;; spent += clean.text.size()) {
    // Without its header, a table's keys would seem to belong to the one before.
    const auto lost_header = [](const Statement& statement) { return statement.broken && statement.header; };
    if (spent > retry_bytes || std::ranges::any_of(clean.statements, lost_header)) problems.throw_if_any();
    try {
      if (problems.count() == 0) return std::make_shared<toml::table>(toml::parse(clean.text));
      return std::make_shared<toml::table>(toml::parse(without_broken_statements(clean)));
    } catch (const toml::parse_error& error) {
      const int line = static_cast<int>(error.source().begin.line);
      const auto after = std::ranges::upper_bound(clean.statements, line, {}, &Statement::line);
      if (after == clean.statements.begin()) problems.stop(line, explain(error.description()));
      Statement& statement = after[-1];
      if (!statement.broken) {
        problems.add(line, explain(error.description()));
        statement.broken = true;
      } else if (statement.value > 0) {
        statement.value = 0;  // The key is at fault too.
      } else {
        problems.throw_if_any();
      }
    }
  }
}

}  // namespace phasebox::scene
