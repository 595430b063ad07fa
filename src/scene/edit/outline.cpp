#include "scene/edit/outline.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <stdexcept>

namespace phasebox::scene {
namespace {

using Form = Outline::Form;

/// toml++ counts lines and characters; splicing needs bytes.
class Offsets {
 public:
  explicit Offsets(std::string_view text) {
    lines_.push_back(0);
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool continues_character = (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80;
      if (!continues_character) characters_.push_back(at);
      if (text[at] == '\n') lines_.push_back(characters_.size());
    }
    characters_.push_back(text.size());
  }

  std::size_t operator()(const toml::source_position& position) const {
    const std::size_t line = std::clamp<std::size_t>(position.line, 1, lines_.size()) - 1;
    return characters_[std::min(lines_[line] + position.column - 1, characters_.size() - 1)];
  }

 private:
  std::vector<std::size_t> characters_;  ///< The byte at which each starts.
  std::vector<std::size_t> lines_;       ///< The character at which each starts.
};

void sort_by_place(std::vector<const Outline*>& nodes) {
  std::sort(nodes.begin(), nodes.end(), [](const auto* a, const auto* b) { return a->begin < b->begin; });
}

/// A table with a header ends with its last statement, or else with the header.
void close_section(std::string_view text, Outline& section) {
  const auto statements = section.statements();
  section.form = Form::section;
  section.end = line_end(text, statements.empty() ? section.begin : statements.back()->end);
}

void classify_table(std::string_view text, Outline& table) {
  // toml++ places a table that has no header of its own at the first header that mentions it.
  const bool borrows_header = !table.children.empty() && table.children.front().begin == table.begin;
  if (text[table.begin] == '{') {
    table.form = Form::inline_table;
  } else if (text[table.begin] != '[') {
    table.form = Form::dotted;
  } else if (borrows_header) {
    table.form = table.statements().empty() ? Form::implied : Form::dotted;
  } else {
    close_section(text, table);
  }
}

Outline outline_of(const toml::node& node, std::string_view text, const Offsets& offsets);

std::vector<Outline> children_of(const toml::table& table, std::string_view text, const Offsets& offsets) {
  std::vector<Outline> children;
  for (const auto& [key, value] : table) {
    children.push_back(outline_of(value, text, offsets));
    children.back().key = key.str();
    children.back().key_begin = offsets(key.source().begin);
    children.back().key_end = offsets(key.source().end);
  }
  std::sort(children.begin(), children.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
  return children;
}

Outline outline_of(const toml::node& node, std::string_view text, const Offsets& offsets) {
  Outline outline{.begin = offsets(node.source().begin), .end = offsets(node.source().end)};
  if (const toml::table* table = node.as_table()) {
    outline.children = children_of(*table, text, offsets);
    classify_table(text, outline);
  } else if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) outline.children.push_back(outline_of(item, text, offsets));
    outline.form = array->empty() || outline.children.front().is_value() ? Form::list : Form::sections;
  } else if (node.is_number()) {
    outline.number = node.value<double>();
  } else {
    outline.string = node.value_exact<std::string>();
  }
  return outline;
}

void collect_statements(const Outline& node, std::vector<const Outline*>& found) {
  for (const Outline& child : node.children) {
    if (child.is_value()) found.push_back(&child);
    if (child.form == Form::dotted) collect_statements(child, found);
  }
}

void collect_headed(const Outline& node, std::vector<const Outline*>& found) {
  if (node.is_value()) return;
  if (node.form == Form::section) found.push_back(&node);
  for (const Outline& child : node.children) collect_headed(child, found);
}

}  // namespace

const Outline* Outline::child(const PathStep& step) const {
  if (step.index) return is_list() && *step.index < children.size() ? &children[*step.index] : nullptr;
  if (!is_table()) return nullptr;
  for (const Outline& candidate : children) {
    if (candidate.key == step.key) return &candidate;
  }
  return nullptr;
}

const Outline* Outline::find(const Path& path) const {
  const Outline* node = this;
  for (const PathStep& step : path) {
    if (node != nullptr) node = node->child(step);
  }
  return node;
}

std::vector<const Outline*> Outline::statements() const {
  std::vector<const Outline*> found;
  collect_statements(*this, found);
  sort_by_place(found);
  return found;
}

std::vector<const Outline*> Outline::headed() const {
  std::vector<const Outline*> found;
  collect_headed(*this, found);
  sort_by_place(found);
  return found;
}

Outline read_outline(std::string_view text) {
  try {
    Outline file{.children = children_of(toml::parse(text), text, Offsets(text))};
    close_section(text, file);
    return file;
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(std::string(error.description()));
  }
}

std::size_t line_begin(std::string_view text, std::size_t at) {
  const std::size_t previous = text.substr(0, at).rfind('\n');
  return previous == std::string_view::npos ? 0 : previous + 1;
}

std::size_t line_end(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

}  // namespace phasebox::scene
