#include "scene/field.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/grammar.hpp"

namespace phasebox::scene {
namespace {

std::string describe(const toml::node& node) {
  if (node.is_string()) return "the text " + base::in_quotes(node.as_string()->get());
  if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
  if (node.is_number()) return "a number";
  if (node.is_array()) return fmt::format("a list of {}", node.as_array()->size());
  return node.is_table() ? "a table" : "a date";
}

/// What is asked of a number that is out of its range; null if it is inside.
const char* unmet(Range range, double value) {
  if (!std::isfinite(value)) return "a finite number";
  if (range == Range::positive && value <= 0) return "greater than 0";
  if (range == Range::non_negative && value < 0) return "0 or more";
  if (range == Range::fraction && (value < 0 || value > 1)) return "from 0 to 1";
  return nullptr;
}

/// A key that is right but in the wrong table is as common as a misspelt one.
const char* usual_place(std::string_view key) {
  const auto among = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, key) != keys.end();
  };
  if (among({"format", "title", "about", "try", "topic"})) return "at the top, before any [table]";
  if (among({"dt", "methods", "tolerance", "corrections"})) return "under [simulation]";
  return among({"gravity", "drag", "attraction", "softening"}) ? "under [world]" : nullptr;
}

}  // namespace

int Field::line() const { return node_ ? std::max(static_cast<int>(node_->source().begin.line), 1) : 0; }
bool Field::is_text() const { return node_ && node_->is_string(); }
bool Field::is_table() const { return node_ && node_->is_table(); }
bool Field::is_empty_list() const { return node_ && node_->is_array() && size() == 0; }
std::size_t Field::size() const { return node_ && node_->is_array() ? node_->as_array()->size() : 0; }

base::ListCommas Field::commas(std::size_t first) const {
  base::ListCommas commas;
  for (std::size_t i = first; i + 1 < size(); ++i) {
    const auto* before = (*node_->as_array())[i].as_integer();
    const auto* after = (*node_->as_array())[i + 1].as_integer();
    if (before && after && before->source().end.column + 1 == after->source().begin.column)
      commas.add_bare(std::to_string(before->get()), std::to_string(after->get()));
  }
  return commas;
}

void Field::fail(std::string_view message) const {
  source_->problems.add(line(), fmt::format("{} {}", base::printable(key_.substr(0, 60)), message));
}

void Field::report(std::string_view message) const {
  source_->problems.add(line(), fmt::format("{}: {}", base::printable(key_.substr(0, 60)), message));
}

std::nullopt_t Field::expected(std::string_view what) const {
  if (node_ && source_->has_gaps && node_->is_date()) {
    source_->problems.count_again();
  } else if (node_) {
    fail(fmt::format("must be {}, not {}", what, describe(*node_)));
  }
  return std::nullopt;
}

bool Field::within(std::size_t count, std::size_t most) const {
  if (count > most) {
    report(
        fmt::format("{} are too many; the limit is {}", base::format_count(count), base::format_count(most)));
  }
  return count <= most;
}

std::optional<expr::Expression> Field::compile(const std::string& text, const double* index) const {
  const ParameterValues& parameters = source_->vocabulary.constants;
  bool reported = false;
  std::string unknown;
  const auto resolve = [&](std::string_view name) -> const double* {
    const auto found = parameters.find(name);
    if (found != parameters.end()) {
      reported = reported || std::isnan(found->second);
      return &found->second;
    }
    if (name == "i" && index != nullptr) return index;
    unknown = name;
    return nullptr;
  };
  try {
    const expr::Expression expression(expr::parse(text, source_->vocabulary), resolve);
    return reported ? std::nullopt : std::optional(expression);
  } catch (const expr::Error& error) {
    std::string message = error.what();
    if (!unknown.empty()) {
      std::vector<std::string> names{"pi"};
      for (const auto& [name, value] : parameters) names.push_back(name);
      const auto near = base::nearest(unknown, names);
      message += near    ? "; did you mean " + base::in_quotes(*near) + "?"
                 : index ? "; only i and the names under [parameters] can stand here"
                         : "; only the names under [parameters] can stand here";
    }
    fail(fmt::format("= {}: {}", base::in_quotes(text), message));
    return std::nullopt;
  }
}

std::optional<double> Field::work_out(const std::string& text) const {
  if (const auto known = source_->worked_out.find(text); known != source_->worked_out.end())
    return known->second;
  const std::optional<expr::Expression> expression = compile(text, nullptr);
  if (!expression) return std::nullopt;
  return source_->worked_out[text] = (*expression)();
}

std::optional<expr::Tree> Field::tree() const {
  try {
    return is_text() ? std::optional(expr::parse(*text(), source_->vocabulary)) : std::nullopt;
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

std::optional<std::vector<double>> Field::numbers(std::size_t count) const {
  std::vector<double> values;
  if (node_ && node_->is_array()) {
    if (size() != count) return expected(fmt::format("one value, or a list of {} as count says", count));
    for (const Field& item : items(count)) values.push_back(item.number().value_or(0));
    return values;
  }
  double index = 0;
  const std::optional<std::string> formula = expression();
  const std::optional<expr::Expression> of_index = formula ? compile(*formula, &index) : std::nullopt;
  if (!of_index) return std::nullopt;
  while (values.size() < count) {
    index = static_cast<double>(values.size());
    if (std::isfinite(values.emplace_back((*of_index)()))) continue;
    fail(fmt::format("must be a finite number, but {} is not at i = {}", base::in_quotes(*formula), index));
    return std::nullopt;
  }
  return values;
}

std::optional<double> Field::number(Range range) const {
  if (!node_ || !(node_->is_number() || is_text())) return expected("a number");
  const std::optional<double> value = is_text()             ? work_out(node_->as_string()->get())
                                      : node_->is_integer() ? static_cast<double>(node_->as_integer()->get())
                                                            : node_->as_floating_point()->get();
  const char* wanted = value ? unmet(range, *value) : nullptr;
  if (wanted == nullptr) return value;
  fail(fmt::format("must be {}, {} {}", wanted,
                   is_text() ? "but " + base::in_quotes(node_->as_string()->get()) + " is" : "not",
                   std::isnan(*value) ? "NaN" : base::format_number(*value)));
  return std::nullopt;
}

std::optional<std::int64_t> Field::integer(std::int64_t least, std::int64_t most) const {
  const auto value = number();
  if (!value) return std::nullopt;
  if (node_->is_integer() || (*value == std::floor(*value) && std::abs(*value) < 9e18)) {
    const std::int64_t whole =
        node_->is_integer() ? node_->as_integer()->get() : static_cast<std::int64_t>(*value);
    if (whole >= least && whole <= most) return whole;
  }
  fail(fmt::format("must be a whole number from {} to the limit of {}, not {}", least,
                   base::format_count(static_cast<std::uint64_t>(most)), base::format_number(*value)));
  return std::nullopt;
}

std::optional<Vec3> Field::vector() const {
  const std::vector<Field> parts = components();
  Vec3 vector{0};
  bool valid = !parts.empty();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto part = parts[i].number();
    vector[static_cast<int>(i)] = part.value_or(0);
    valid = valid && part;
  }
  return valid ? std::optional(vector) : std::nullopt;
}

std::optional<bool> Field::flag() const {
  if (!node_ || !node_->is_boolean()) return expected("true or false, without quotes");
  return node_->as_boolean()->get();
}

std::optional<std::string> Field::text() const {
  if (!is_text()) return expected("a text in quotes");
  return node_->as_string()->get();
}

std::optional<Color> Field::color() const {
  if (!node_) return std::nullopt;
  const std::string code = is_text() ? *text() : "";
  Color color = 0;
  const char* end = code.data() + code.size();
  if (code.size() == 7 && code[0] == '#' && std::from_chars(code.data() + 1, end, color, 16).ptr == end)
    return color;
  return expected("\"#rrggbb\", such as \"#e69f00\"");
}

std::optional<std::string> Field::expression() const {
  if (is_text()) return text();
  if (!node_ || !node_->is_number()) return expected("an expression in quotes");
  const auto value = number();
  return value ? std::optional(base::format_number(*value)) : std::nullopt;
}

std::optional<std::size_t> Field::choice_index(std::span<const std::string_view> words) const {
  const auto given = text();
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(words, base::lowercase(base::plain_text(*given)));
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  const std::vector<std::string> offered(words.begin(), words.end());
  fail("cannot be " + base::in_quotes(*given) + base::suggestion(*given, offered));
  return std::nullopt;
}

std::vector<Field> Field::items(std::size_t most) const {
  std::vector<Field> items;
  if (is_text()) {
    items.push_back(*this);
  } else if (!node_ || !node_->is_array()) {
    expected("a list in [ ]");
  } else if (within(size(), most)) {
    items.reserve(size());
    for (const toml::node& item : *node_->as_array()) items.emplace_back(*source_, &item, key_);
  }
  return items;
}

std::vector<Field> Field::components() const {
  if (size() == 2 || size() == 3) return items(3);
  if (const auto complaint = commas().complaint(false)) {
    fail("must be a list of two or three; perhaps " + *complaint);
  } else {
    expected("a list of two or three, such as [1, 0]");
  }
  return {};
}

std::vector<Field> Field::entries(std::size_t most) const {
  std::vector<Field> entries;
  if (!is_table()) {
    expected("a table");
  } else if (within(node_->as_table()->size(), most)) {
    for (const auto& [key, node] : *node_->as_table()) entries.emplace_back(*source_, &node, key.str());
    std::ranges::sort(entries, [](const Field& a, const Field& b) {
      return a.node_->source().begin < b.node_->source().begin;
    });
  }
  return entries;
}

void Field::table(const ReadTable& read) const {
  if (is_table()) {
    Table table(*this, false);
    read(table);
    table.finish();
  } else if (node_ && node_->is_array_of_tables()) {
    fail(fmt::format("comes only once; write [{0}], not [[{0}]]", key_));
  } else {
    expected("a table");
  }
}

void Field::tables(std::size_t most, const ReadTable& read) const {
  const auto read_one = [&](const Field& item) {
    Table table(item, true);
    read(table);
    table.finish();
  };
  if (is_table()) {
    fail(fmt::format("may come many times, so it takes double brackets: [[{}]]", key_));
    read_one(*this);
  } else if (!node_ || !node_->is_array() || (size() > 0 && !node_->is_array_of_tables())) {
    if (node_) expected(fmt::format("a [[{}]] table", key_));
  } else {
    for (const Field& item : items(most)) read_one(item);
  }
}

Field Table::operator[](std::string_view key) {
  if (std::ranges::find(known_, key) == known_.end()) known_.push_back(key);
  return {*self_.source_, self_.node_->as_table()->get(key), key};
}

Field Table::required(std::string_view key) {
  const Field value = (*this)[key];
  if (!value) missing_.push_back(key);
  return value;
}

void Table::finish() {
  const auto name = [&] {
    return repeated_ ? fmt::format("[[{}]]", self_.key_) : fmt::format("[{}]", self_.key_);
  };
  for (const auto& [key, node] : *self_.node_->as_table()) {
    if (std::ranges::find(known_, key.str()) != known_.end()) continue;
    const std::vector<std::string> known(known_.begin(), known_.end());
    std::string message =
        "unknown key " + base::in_quotes(key.str()) + (self_.key_.empty() ? "" : " in " + name());
    const char* place = usual_place(key.str());
    const auto near = base::nearest(key.str(), known);
    message += place && !near ? fmt::format("; it belongs {}", place) : base::suggestion(key.str(), known);
    if (near) std::erase(missing_, *near);
    self_.source_->problems.add(static_cast<int>(key.source().begin.line), message);
  }
  for (const std::string_view key : missing_) report(fmt::format("{} needs the key \"{}\"", name(), key));
}

}  // namespace phasebox::scene
