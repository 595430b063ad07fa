#include "scene/edit/splice.hpp"

#include <algorithm>
#include <stdexcept>

namespace phasebox::scene {
namespace {

using Form = Outline::Form;
using Steps = std::span<const PathStep>;

Splice insertion(std::size_t at, std::string text) { return {at, at, std::move(text)}; }

std::size_t skip(std::string_view text, std::size_t at, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, at), text.size());
}

/// Past spaces, line breaks and comments.
std::size_t next_token(std::string_view text, std::size_t at) {
  at = skip(text, at, " \t\n");
  while (at < text.size() && text[at] == '#') at = skip(text, line_end(text, at), " \t\n");
  return at;
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t line_break = text.find('\n', at);
  return line_break == std::string_view::npos ? text.size() : line_break + 1;
}

bool starts_line(std::string_view text, std::size_t at) {
  return skip(text, line_begin(text, at), " \t") >= at;
}

/// The first character of the line that holds `at`, past its indent; a line break if the line is blank.
char line_opener(std::string_view text, std::size_t at) {
  const std::size_t first = skip(text, line_begin(text, at), " \t");
  return first < text.size() ? text[first] : '\n';
}

std::string indent_at(std::string_view text, std::size_t at) {
  const std::size_t begin = line_begin(text, at);
  return std::string(text.substr(begin, skip(text, begin, " \t") - begin));
}

/// The keys joined by dots. A header leaves indices out: it always means the latest table of a list.
std::string dotted(Steps steps) {
  std::string joined;
  for (const PathStep& step : steps) {
    if (!step.index) joined += (joined.empty() ? "" : ".") + spell_key(step.key);
  }
  return joined;
}

/// `a = { b = value }` for the keys a and b.
std::string statement(Steps keys, Value value) {
  for (std::size_t i = keys.size() - 1; i > 0; --i) value = Value::table({{keys[i].key, value}});
  return spell_key(keys.front().key) + " = " + value.toml;
}

/// Whether a line of a multi-line string, which may look like anything, holds this byte.
bool inside_string(const Outline& node, std::size_t at) {
  if (node.is_value() && (at < node.begin || at >= node.end)) return false;
  if (node.form == Form::scalar) return true;
  return std::any_of(node.children.begin(), node.children.end(),
                     [&](const Outline& child) { return inside_string(child, at); });
}

/// Where a section begins, with the comment that stands directly over it and has a blank line before it.
std::size_t commented_begin(std::string_view text, const Outline& file, std::size_t header) {
  const std::size_t own = line_begin(text, header);
  std::size_t begin = own;
  while (begin > 0 && line_opener(text, begin - 1) == '#') begin = line_begin(text, begin - 1);
  if (begin == own || begin == 0 || line_opener(text, begin - 1) != '\n') return own;
  return inside_string(file, begin) ? own : begin;
}

Splice section_at_end(std::string_view text, const std::string& section) {
  std::string gap;
  if (!text.empty() && text.back() != '\n') gap = "\n\n";
  if (text.ends_with('\n') && line_opener(text, text.size() - 1) != '\n') gap = "\n";
  return insertion(text.size(), gap + section + "\n");
}

/// Adds `key = value` to a table that has braces or a header, after `neighbour` or else after all the others.
Splice add_statement(std::string_view text, const Outline& host, const Outline* neighbour,
                     const std::string& statement) {
  const auto statements = host.statements();
  if (neighbour == nullptr && !statements.empty()) neighbour = statements.back();
  if (host.form == Form::inline_table) {
    if (neighbour == nullptr) return {host.begin, host.end, "{ " + statement + " }"};
    return insertion(neighbour->end, ", " + statement);
  }
  if (neighbour == nullptr) return insertion(host.end, "\n" + statement);
  return insertion(line_end(text, neighbour->end), "\n" + indent_at(text, neighbour->begin) + statement);
}

Splice add_to_file(std::string_view text, const Outline& file, Steps keys, const Value& value) {
  if (keys.size() > 1) {
    return section_at_end(text, "[" + spell_key(keys[0].key) + "]\n" + statement(keys.subspan(1), value));
  }
  if (!file.statements().empty()) return add_statement(text, file, nullptr, statement(keys, value));
  if (file.children.empty()) return section_at_end(text, statement(keys, value));
  const std::size_t first_header = file.headed().at(1)->begin;  // After the file itself.
  return insertion(commented_begin(text, file, first_header), statement(keys, value) + "\n\n");
}

Splice add_items(std::string_view text, const Outline& list, const std::vector<Value>& items) {
  const std::size_t bracket = list.end - 1;
  std::string added;
  if (!starts_line(text, bracket)) {
    if (list.children.empty()) return {list.begin, list.end, Value::lines(items).toml};
    for (const Value& item : items) added += ", " + item.toml;
    return insertion(list.children.back().end, added);
  }
  const std::string indent = list.children.empty() ? "  " : indent_at(text, list.children.back().begin);
  for (const Value& item : items) added += indent + item.toml + ",\n";
  const std::size_t at = line_begin(text, bracket);
  if (list.children.empty() || next_token(text, list.children.back().end) != bracket)
    return insertion(at, added);
  const std::size_t last = list.children.back().end;
  return {last, at, "," + std::string(text.substr(last, at - last)) + added};
}

/// Finds what to delete in one walk, so that neighbours which go together share their commas rightly.
class Removal {
 public:
  Removal(std::string_view text, const Outline& file, std::vector<const Outline*> gone)
      : text_(text), file_(file), gone_(std::move(gone)) {
    // A table without braces has no text but that of its members.
    for (std::size_t i = 0; i < gone_.size(); ++i) {
      if (gone_[i]->is_value()) continue;
      for (const Outline& child : gone_[i]->children) gone_.push_back(&child);
    }
    std::sort(gone_.begin(), gone_.end());
    visit(file);
  }

  std::vector<Splice> cuts() && { return std::move(cuts_); }

 private:
  bool is_gone(const Outline* node) const { return std::binary_search(gone_.begin(), gone_.end(), node); }

  void visit(const Outline& node) {
    if (node.is_value() && is_gone(&node)) return;
    if (node.form == Form::section) cut_from_section(node);
    if (node.form == Form::list || node.form == Form::inline_table) cut_from_brackets(node);
    for (const Outline& child : node.children) visit(child);
  }

  void cut_from_section(const Outline& section) {
    if (!is_gone(&section)) {
      for (const Outline* value : section.statements()) {
        if (is_gone(value)) cuts_.push_back({line_begin(text_, value->begin), next_line(text_, value->end)});
      }
      return;
    }
    std::size_t begin = commented_begin(text_, file_, section.begin);
    std::size_t end = next_line(text_, section.end);
    while (begin > 0 && line_opener(text_, begin - 1) == '\n') begin = line_begin(text_, begin - 1);
    while (begin == 0 && end < text_.size() && line_opener(text_, end) == '\n') end = next_line(text_, end);
    cuts_.push_back({begin, end});
  }

  void cut_from_brackets(const Outline& brackets) {
    const auto items = brackets.statements();
    const auto gone = [&](const Outline* item) { return is_gone(item); };
    if (std::none_of(items.begin(), items.end(), gone)) return;
    if (std::all_of(items.begin(), items.end(), gone)) {
      cuts_.push_back({brackets.begin + 1, brackets.end - 1});
      return;
    }
    std::size_t separator = brackets.begin;
    std::size_t kept_comma = 0;
    for (const Outline* item : items) {
      const std::size_t begin = next_token(text_, separator + 1);
      separator = next_token(text_, item->end);
      const bool has_comma = text_[separator] == ',';
      if (!gone(item)) {
        kept_comma = separator;
        continue;
      }
      const std::size_t after = skip(text_, item->end, " \t,");
      const bool ends_line = text_[after] == '#' || after == line_end(text_, after);
      if (starts_line(text_, begin) && ends_line) {
        cuts_.push_back({line_begin(text_, begin), next_line(text_, after)});
      }
      cuts_.push_back({begin, has_comma ? after : item->end});
      const std::size_t comma = has_comma ? separator : kept_comma;
      const std::size_t spaces = skip(text_, comma + 1, " \t");
      cuts_.push_back({comma, text_[spaces] == '#' ? comma + 1 : spaces});
    }
  }

  std::string_view text_;
  const Outline& file_;
  std::vector<const Outline*> gone_;
  std::vector<Splice> cuts_;
};

}  // namespace

std::string spliced(std::string_view text, std::vector<Splice> splices) {
  std::stable_sort(splices.begin(), splices.end(),
                   [](const auto& a, const auto& b) { return a.begin < b.begin; });
  std::string result;
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    if (splice.begin > done) result += text.substr(done, splice.begin - done);
    result += splice.text;
    done = std::max(done, splice.end);
  }
  return result += text.substr(done);
}

Splice plan_set(std::string_view text, const Outline& file, const Path& path, const Value& value) {
  const Outline* table = &file;
  const Outline* host = &file;  // The nearest table that has braces or a header.
  std::size_t depth = 0;
  std::size_t host_depth = 0;
  while (depth < path.size() && table->child(path[depth]) != nullptr) {
    table = table->child(path[depth++]);
    if (table->form == Form::section || table->form == Form::inline_table) {
      host = table;
      host_depth = depth;
    }
  }
  const Steps steps = path;
  const Steps missing = steps.subspan(depth);
  if (missing.empty() && table->is_value()) return {table->begin, table->end, value.toml};
  const bool only_keys =
      std::none_of(missing.begin(), missing.end(), [](const auto& step) { return step.index; });
  if (missing.empty() || !only_keys || !table->is_table()) {
    throw std::invalid_argument("the scene has no place for " + dotted(path));
  }

  if (table == &file) return add_to_file(text, file, missing, value);
  const std::string added = statement(missing, value);
  if (table == host) return add_statement(text, *host, nullptr, added);
  if (table->form == Form::dotted) {
    const std::string prefix = dotted(steps.subspan(host_depth, depth - host_depth));
    return add_statement(text, *host, table->statements().back(), prefix + "." + added);
  }
  return insertion(commented_begin(text, file, table->begin),
                   "[" + dotted(steps.first(depth)) + "]\n" + added + "\n\n");
}

std::vector<Splice> plan_removal(std::string_view text, const Outline& file,
                                 std::vector<const Outline*> gone) {
  return Removal(text, file, std::move(gone)).cuts();
}

Splice plan_append(std::string_view text, const Outline& file, const Path& list,
                   std::span<const std::vector<Entry>> tables) {
  const Outline* existing = file.find(list);
  if (existing != nullptr && !existing->is_list())
    throw std::invalid_argument(dotted(list) + " is not a list");

  if (existing != nullptr ? existing->form == Form::list : list.size() > 1) {
    std::vector<Value> items;
    for (const auto& entries : tables) items.push_back(Value::table(entries));
    return existing != nullptr ? add_items(text, *existing, items)
                               : plan_set(text, file, list, Value::lines(items));
  }
  std::string sections;
  for (const auto& entries : tables) {
    sections += "\n\n[[" + dotted(list) + "]]";
    for (const Entry& entry : entries) sections += "\n" + spell_key(entry.key) + " = " + entry.value.toml;
  }
  if (existing == nullptr) return section_at_end(text, sections.substr(2));
  return insertion(existing->children.back().headed().back()->end, sections);
}

std::vector<Splice> plan_swap(std::string_view text, const Outline& first, const Outline& second) {
  const auto pieces = [](const Outline& item) {
    return item.is_value() ? std::vector{&item} : item.headed();
  };
  std::vector<Splice> splices;
  for (const auto& [place, other] : {std::pair{&first, &second}, std::pair{&second, &first}}) {
    std::string moved;
    for (const Outline* piece : pieces(*other)) {
      moved += moved.empty() ? "" : "\n\n";
      moved += text.substr(piece->begin, piece->end - piece->begin);
    }
    for (const Outline* piece : pieces(*place)) {
      splices.push_back({piece->begin, piece->end, piece == place ? moved : ""});
    }
  }
  return splices;
}

}  // namespace phasebox::scene
