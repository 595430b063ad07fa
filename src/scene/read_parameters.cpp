// [parameters].

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {
namespace {

/// `k = 40`, or `k = { value = 40, ... }`.
struct Declaration {
  explicit Declaration(const Field& entry) : value(entry), parameter{.name = std::string(entry.key())} {
    if (!entry.is_table()) return;
    entry.table([&](Table& table) {
      value = table.required("value");
      min = table["min"];
      max = table["max"];
      parameter.label = table["label"].text().value_or("");
      parameter.logarithmic = table["log"].flag().value_or(false);
    });
  }

  enum class Progress { waiting, started, done };

  Field value;
  std::optional<Field> min;
  std::optional<Field> max;
  Parameter parameter;
  Progress progress = Progress::waiting;
};

/// A parameter may be an expression of others, in any order. Those are worked out first.
void work_out(Declaration& declaration, std::map<std::string_view, Declaration*>& all, Source& source,
              const ParameterValues& overrides) {
  using enum Declaration::Progress;
  const std::string& name = declaration.parameter.name;
  if (declaration.progress == started)
    declaration.value.fail("is defined in terms of itself; give it a number");
  if (declaration.progress != waiting) return;
  declaration.progress = started;
  if (const auto given = overrides.find(name); given != overrides.end()) {
    if (!std::isfinite(given->second)) declaration.value.fail("must be a finite number");
    source.vocabulary.constants[name] = given->second;
  } else {
    for (const std::string& used : declaration.value.tree().value_or(0.0).names()) {
      if (const auto other = all.find(used); other != all.end())
        work_out(*other->second, all, source, overrides);
    }
    source.vocabulary.constants[name] = declaration.value.number().value_or(NAN);
  }
  declaration.progress = done;
}

void read_slider_range(Declaration& declaration) {
  Parameter& p = declaration.parameter;
  const Range range = p.logarithmic ? Range::positive : Range::any;
  const auto min = declaration.min ? declaration.min->number(range) : std::nullopt;
  const auto max = declaration.max ? declaration.max->number(range) : std::nullopt;
  const double reach = p.value == 0 ? 1 : 3 * std::abs(p.value);
  p.min = min.value_or(p.logarithmic ? p.value / 100 : p.value < 0 ? -reach : 0);
  p.max = max.value_or(p.logarithmic ? p.value * 100 : reach);
  if (p.logarithmic && p.value <= 0) {
    declaration.value.fail("must be greater than 0 for a logarithmic slider");
  } else if (min && max && *min >= *max) {
    declaration.min->fail("must be less than max");
  } else if (p.value < p.min || p.value > p.max) {
    declaration.value.fail(
        fmt::format("is {}, outside its slider's range of {} to {}", p.value, p.min, p.max));
  }
}

}  // namespace

void read_parameters(Table& file, Source& source, const ReadOptions& options, Scene& scene) {
  std::vector<Declaration> declarations;
  for (const Field& entry : file["parameters"].entries(limits::tables)) {
    if (const auto reason = why_not_a_variable(entry.key(), false))
      source.problems.add(entry.line(), *reason);
    declarations.emplace_back(entry);
    source.vocabulary.constants.emplace(entry.key(), NAN);
  }
  std::map<std::string_view, Declaration*> by_name;
  for (Declaration& declaration : declarations) by_name[declaration.parameter.name] = &declaration;
  for (Declaration& declaration : declarations) work_out(declaration, by_name, source, options.overrides);

  for (Declaration& declaration : declarations) {
    Parameter& parameter = declaration.parameter;
    if (options.original) parameter = options.original->parameters[scene.parameters.size()];
    parameter.value = source.vocabulary.constants[parameter.name];
    if (!options.original) read_slider_range(declaration);
    scene.parameters.push_back(parameter);
  }
}

void check_parameter_names(Table& file, Problems& problems, const Scene& scene) {
  if (scene.parameters.empty() || !may_have_particles(scene)) return;
  for (const Field& entry : file["parameters"].entries(limits::tables)) {
    const auto reason = why_not_a_variable(entry.key(), true);
    if (reason && !why_not_a_variable(entry.key(), false)) problems.add(entry.line(), *reason);
  }
}

}  // namespace phasebox::scene
