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
        values_(program_->vectors.size()),
        storage_(program_->vectors.size()) {
    const auto resolve = [&](std::string_view name) { return &numbers_.find(name)->second; };
    const auto compile = [&](const std::vector<StepProgram::Line>& lines) {
      std::vector<expr::Expression> compiled;
      for (const StepProgram::Line& line : lines) {
        std::vector<expr::Tree> trees{line.number};
        for (const StepProgram::Sum& sum : line.sums) {
          for (const StepProgram::Term& term : sum) trees.push_back(term.weight);
        }
        compiled.emplace_back(trees, resolve);
        line_numbers_.resize(std::max(line_numbers_.size(), trees.size()));
      }
      return compiled;
    };
    of_start_ = compile(program_->start);
    of_step_ = compile(program_->lines);
  }

  Outcome step(Equation& f, const Vector& u, double t, double h, Vector& next, Memory& memory) override {
    auto number = numbers_.begin();
    for (const auto& initial : program_->numbers) (number++)->second = initial.second;
    numbers_["h"] = numbers_["dt"] = h;
    numbers_["t"] = t;

    const std::size_t parts = program_->second_order ? 2 : 1;
    const std::size_t size = u.size() / parts;
    for (std::size_t i = 0; i < parts; ++i) values_[i] = ConstSpan(u).subspan(i * size, size);
    if (!program_->start.empty() && memory.left_by(h)) {
      recall(memory);
    } else {
      for (std::size_t i = 0; i < of_start_.size(); ++i) run(f, program_->start[i], of_start_[i]);
    }
    for (std::size_t i = 0; i < of_step_.size(); ++i) run(f, program_->lines[i], of_step_[i]);
    if (!program_->start.empty()) remember(memory, h);
    for (std::size_t i = 0; i < parts; ++i) std::copy_n(values_[i].data(), size, next.data() + i * size);
    return {};
  }

 private:
  void recall(const Memory& memory) {
    for (std::size_t k = 0; k < program_->kept_vectors.size(); ++k) {
      const std::size_t vector = program_->kept_vectors[k];
      values_[vector] = storage_[vector] = memory.vectors[k];
    }
    for (std::size_t k = 0; k < program_->kept_numbers.size(); ++k)
      numbers_[program_->kept_numbers[k]] = memory.vectors.back()[k];
  }

  /// The kept vectors come first, and one more holds the kept numbers.
  void remember(Memory& memory, double h) {
    memory.vectors.resize(program_->kept_vectors.size() + 1);
    for (std::size_t k = 0; k < program_->kept_vectors.size(); ++k)
      memory.vectors[k] = storage_[program_->kept_vectors[k]];
    memory.vectors.back().resize(program_->kept_numbers.size());
    for (std::size_t k = 0; k < program_->kept_numbers.size(); ++k)
      memory.vectors.back()[k] = numbers_[program_->kept_numbers[k]];
    memory.h = h;
    memory.valid = true;
  }

  void run(Equation& f, const StepProgram::Line& line, const expr::Expression& its_numbers) {
    its_numbers(line_numbers_);
    if (line.kind == StepProgram::Kind::number) {
      numbers_[line.name] = line_numbers_[0];
      return;
    }
    if (line.kind == StepProgram::Kind::sum) {
      add_up(line, 0, result_);
    } else if (program_->second_order) {
      result_ = f.a(argument(line, 0), argument(line, 1), line_numbers_[0]);
    } else {
      result_ = f(argument(line, 0), line_numbers_[0]);
    }
    std::swap(storage_[line.vector], result_);
    values_[line.vector] = storage_[line.vector];
  }

  ConstSpan argument(const StepProgram::Line& line, std::size_t i) {
    const StepProgram::Sum& sum = line.sums[i];
    if (sum.size() == 1 && sum[0].weight.number() == 1.0) return values_[sum[0].vector];
    add_up(line, i, arguments_[i]);
    return arguments_[i];
  }

  void add_up(const StepProgram::Line& line, std::size_t i, Vector& out) {
    terms_.clear();
    std::size_t weight = 1 + (i > 0 ? line.sums[0].size() : 0);
    for (const StepProgram::Term& term : line.sums[i])
      terms_.push_back({line_numbers_[weight++], values_[term.vector].data()});
    out.resize(values_[0].size());
    combine(out, terms_);
  }

  std::shared_ptr<const StepProgram> program_;
  expr::NamedNumbers numbers_;
  std::vector<expr::Expression> of_start_;  ///< For each line, its number and then the weight of each term.
  std::vector<expr::Expression> of_step_;
  std::vector<double> line_numbers_;
  std::vector<ConstSpan> values_;  ///< x and v look at u itself until they are assigned.
  std::vector<Vector> storage_;
  std::array<Vector, 2> arguments_;
  Vector result_;
  std::vector<Term> terms_;
};

std::vector<StageNote> evaluations_in(std::span<const StepProgram::Line> lines,
                                      std::span<const std::string> text) {
  std::vector<StageNote> notes;
  for (const StepProgram::Line& line : lines) {
    if (line.kind == StepProgram::Kind::evaluation)
      notes.push_back({line.name, base::plain_text(text[line.source])});
  }
  return notes;
}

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
  if (method.start) text += " Its start runs again after an impact, an edit or a change of h.";
  return text;
}

}  // namespace

Method typed_method(const std::string& name, std::span<const std::string> step,
                    const expr::NamedNumbers& parameters, std::span<const std::string> start,
                    std::span<const expr::Definition> formulas) {
  const auto program =
      std::make_shared<const StepProgram>(expr::parse_step(step, parameters, start, formulas));
  Method method{.id = name,
                .name = name,
                .formula = base::join(step, "\n"),
                .needs_acceleration = program->second_order,
                .make = [program](const Options&) { return std::make_unique<Typed>(program); }};
  method.stages = evaluations_in(program->lines, step);
  method.evaluations = static_cast<int>(method.stages.size());
  if (!program->start.empty()) {
    method.start =
        Start{{}, program->kept_numbers, base::join(start, "\n"), evaluations_in(program->start, start)};
    for (const std::size_t kept : program->kept_vectors)
      method.start->kept_vectors.push_back(program->vectors[kept]);
  }
  method.order = measure_order(method, Forces::of_velocity_too);
  method.symplectic = keeps_areas(method);
  method.expect = findings(method);
  return method;
}

}  // namespace phasebox::integrators
