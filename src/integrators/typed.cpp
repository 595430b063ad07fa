// Runs a typed step, line by line, with the same vector arithmetic as the built-in methods.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "integrators/measure.hpp"
#include "integrators/own_methods.hpp"

namespace phasebox::integrators {
namespace {

using namespace ode;
using expr::StepProgram;

class Typed final : public Integrator {
 public:
  explicit Typed(std::shared_ptr<const StepProgram> program)
      : program_(std::move(program)),
        numbers_(program_->numbers),
        values_(program_->vector_count),
        storage_(program_->vector_count) {
    const auto resolve = [&](std::string_view name) { return &numbers_.find(name)->second; };
    for (const std::string& text : program_->formulas) formulas_.emplace_back(text, resolve);
  }

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& /*memory*/) override {
    auto number = numbers_.begin();
    for (const auto& initial : program_->numbers) (number++)->second = initial.second;
    numbers_["h"] = numbers_["dt"] = h;
    numbers_["t"] = t;

    const std::size_t parts = program_->second_order ? 2 : 1;
    const std::size_t size = u.size() / parts;
    for (std::size_t i = 0; i < parts; ++i) values_[i] = ConstSpan(u).subspan(i * size, size);
    for (const StepProgram::Line& line : program_->lines) run(f, line);
    for (std::size_t i = 0; i < parts; ++i) std::copy_n(values_[i].data(), size, next.data() + i * size);
    return {};
  }

 private:
  void run(Equation& f, const StepProgram::Line& line) {
    if (line.kind == StepProgram::Kind::number) {
      numbers_[line.name] = formulas_[line.formula]();
      return;
    }
    if (line.kind == StepProgram::Kind::sum) {
      add_up(line.sums[0], result_);
    } else if (program_->second_order) {
      result_ = f.a(argument(line, 0), argument(line, 1), formulas_[line.formula]());
    } else {
      result_ = f(argument(line, 0), formulas_[line.formula]());
    }
    std::swap(storage_[line.vector], result_);
    values_[line.vector] = storage_[line.vector];
  }

  ConstSpan argument(const StepProgram::Line& line, std::size_t i) {
    const StepProgram::Sum& sum = line.sums[i];
    if (sum.size() == 1 && sum[0].factors.empty() && !sum[0].negative) return values_[sum[0].vector];
    add_up(sum, arguments_[i]);
    return arguments_[i];
  }

  void add_up(const StepProgram::Sum& sum, Vector& out) {
    terms_.clear();
    for (const StepProgram::Term& term : sum) {
      double weight = term.negative ? -1 : 1;
      for (const auto& [formula, divides] : term.factors) {
        weight = divides ? weight / formulas_[formula]() : weight * formulas_[formula]();
      }
      terms_.push_back({weight, values_[term.vector].data()});
    }
    out.resize(values_[0].size());
    combine(out, terms_);
  }

  std::shared_ptr<const StepProgram> program_;
  expr::NamedNumbers numbers_;
  std::vector<expr::Expression> formulas_;
  std::vector<ConstSpan> values_;  ///< x and v look at u itself until they are assigned.
  std::vector<Vector> storage_;
  std::array<Vector, 2> arguments_;
  Vector result_;
  std::vector<Term> terms_;
};

std::string findings(const Method& method) {
  const int undamped = measure_order(method, Forces::of_position);
  std::string text;
  if (undamped == 0 && method.order == 0) {
    text = "Measured on a test problem, its error does not shrink with h: it is solving some other equation.";
  } else if (undamped > method.order) {
    text = fmt::format(
        "Its measured order is {} where forces depend on position alone, but {} under drag or dampers.",
        undamped, method.order);
  } else {
    text = fmt::format("Its measured order is {}.", method.order);
  }
  if (method.symplectic && undamped > 0)
    text += " It keeps areas in phase space, so the energy should not drift.";
  return text;
}

}  // namespace

Method typed_method(const std::string& name, std::span<const std::string> step,
                    const expr::NamedNumbers& parameters) {
  const auto program = std::make_shared<const StepProgram>(expr::parse_step(step, parameters));
  Method method{.id = name,
                .name = name,
                .formula = base::join(step, "\n"),
                .needs_acceleration = program->second_order,
                .make = [program](const Options&) { return std::make_unique<Typed>(program); }};
  for (const StepProgram::Line& line : program->lines) {
    if (line.kind != StepProgram::Kind::evaluation) continue;
    ++method.evaluations;
    method.stages.push_back({line.name, base::plain_text(step[line.source])});
  }
  method.order = measure_order(method, Forces::of_velocity_too);
  method.symplectic = keeps_areas(method);
  method.expect = findings(method);
  return method;
}

}  // namespace phasebox::integrators
