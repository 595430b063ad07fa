// Live expressions.

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {
namespace {

void report(const Field& value, const std::string& text, const std::optional<expr::Error>& error) {
  if (error) value.fail(fmt::format("= {}: {}", base::in_quotes(text), error->what()));
}

}  // namespace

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

std::optional<std::string> read_expression(const Field& value, const Names& names, Use use, bool of_row) {
  auto text = value.expression();
  if (text) report(value, *text, names.check_expression(*text, use, of_row));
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

void refuse_with_tracers(const Field& table) {
  table.fail("has no place in a scene with a [flow], where the field alone sets the velocity");
}

}  // namespace phasebox::scene
