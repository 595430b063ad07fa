// [flow], [[rule]] and [[caution]], and the live expressions that they are made of.

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/read.hpp"
#include "scene/words.hpp"

namespace phasebox::scene {
namespace {

void report(const Field& value, const std::string& text, const std::optional<expr::Error>& error) {
  if (error) value.fail(fmt::format("= {}: {}", base::in_quotes(text), error->what()));
}

std::vector<std::string> read_assignments(const Field& list, const Names& names) {
  std::vector<std::string> assignments;
  for (const Field& item : list.items(limits::lines)) {
    if (auto text = item.text()) {
      report(item, *text, names.check_assignment(*text));
      assignments.push_back(std::move(*text));
    }
  }
  return assignments;
}

Caution read_caution(Table& table, std::string name, const Names& names) {
  Caution caution{.name = std::move(name)};
  caution.expression = read_expression(table.required("expr"), names, Use::watch).value_or("");
  caution.threshold = table["threshold"].number(Range::positive).value_or(caution.threshold);
  caution.direction = table["direction"].choice<Direction>(direction_words).value_or(caution.direction);
  caution.samples = static_cast<int>(table["samples"].integer(0, 1000).value_or(caution.samples));
  caution.assignments = read_assignments(table["do"], names);
  return caution;
}

}  // namespace

std::optional<std::string> read_expression(const Field& value, const Names& names, Use use) {
  auto text = value.expression();
  if (text) report(value, *text, names.check_expression(*text, use));
  return text;
}

std::optional<VectorExpression> read_vector_expression(const Field& value, const Names& names, Use use) {
  const std::vector<Field> parts = value.components();
  if (parts.empty()) return std::nullopt;
  VectorExpression vector{"0", "0", "0"};
  for (std::size_t i = 0; i < parts.size(); ++i)
    vector[i] = read_expression(parts[i], names, use).value_or("0");
  return vector;
}

void read_live_tables(Table& file, const Names& names, Scene& scene) {
  file["flow"].table([&](Table& table) {
    Flow& flow = *scene.flow;
    flow.velocity =
        read_vector_expression(table.required("velocity"), names, Use::flow).value_or(flow.velocity);
    flow.energy = read_expression(table["energy"], names, Use::field).value_or(flow.energy);
  });
  file["rule"].tables(limits::tables, [&](Table& table) {
    scene.rules.push_back(
        {read_expression(table["when"], names, Use::rule), read_assignments(table.required("do"), names)});
  });
  NameSet cautions;
  file["caution"].tables(limits::tables, [&](Table& table) {
    const std::string name = cautions.read(table, fmt::format("caution{}", scene.cautions.size() + 1));
    scene.cautions.push_back(read_caution(table, name, names));
  });
}

}  // namespace phasebox::scene
