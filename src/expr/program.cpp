#include "expr/program.hpp"

#include <algorithm>

#include "expr/batch.hpp"

namespace phasebox::expr {
namespace {

/// Long enough to repay choosing an operation, and short enough for a dozen columns to stay in the first
/// cache.
constexpr std::size_t batch_rows = 256;
constexpr std::size_t fewest_rows = 4;  ///< That repay setting a batch up.
constexpr std::size_t every_row = ~std::size_t{0};

struct alignas(sizeof(double) * widest_vector) AlignedDoubles {
  std::array<double, widest_vector> values;
};

std::size_t cost_of(Op op) {
  switch (op) {
    case Op::divide:
    case Op::sqrt: return 5;
    case Op::power:
    case Op::atan2:
    case Op::hypot:
    case Op::mod: return 60;
    default: return is_costly_function(op) ? 40 : 1;
  }
}

/// Numbers the columns that a program works on: its inputs, its results, the values that all rows share, and
/// last the temporaries, each of which is used again once nothing needs its value.
class Layout {
 public:
  Layout(const Lowered& lowered, std::span<const std::string_view> inputs)
      : graph_(lowered.graph), places_(graph_.size(), nowhere), last_use_(graph_.size()) {
    const std::vector<bool> varies = place_inputs(lowered.order, inputs);
    first_shared_ = static_cast<Id>(inputs.size() + lowered.roots.size());
    for (const Id id : lowered.order) {
      if (!varies[id]) continue;
      for (const Id operand : graph_[id].operands()) {
        last_use_[operand] = id;
        if (!varies[operand]) share(operand);
      }
    }
    // A result is computed in its place. One that already has a place is copied at the end.
    std::vector<Instruction> copies;
    auto result = static_cast<Id>(inputs.size());
    for (const Id root : lowered.roots) {
      if (!varies[root]) share(root);
      if (places_[root] == nowhere) {
        places_[root] = result;
      } else {
        copies.push_back({Op::choose, result, {places_[root], places_[root], places_[root]}});
      }
      ++result;
    }
    first_temporary_ = first_shared_ + static_cast<Id>(shared.size());
    for (const Id id : lowered.order) {
      if (varies[id] && graph_[id].count > 0) emit(id);
    }
    instructions.insert(instructions.end(), copies.begin(), copies.end());
  }

  std::vector<Tree> shared;
  std::vector<Instruction> instructions;
  Id temporaries = 0;

 private:
  static constexpr Id nowhere = ~Id{0};

  /// Returns, for each node, whether its value differs from row to row.
  std::vector<bool> place_inputs(std::span<const Id> order, std::span<const std::string_view> inputs) {
    std::vector<bool> varies(graph_.size());
    for (const Id id : order) {
      const Node& node = graph_[id];
      const auto input = node.op == Op::name ? std::ranges::find(inputs, node.name) : inputs.end();
      if (input != inputs.end()) places_[id] = static_cast<Id>(input - inputs.begin());
      varies[id] = input != inputs.end() ||
                   std::ranges::any_of(node.operands(), [&](Id k) -> bool { return varies[k]; });
    }
    return varies;
  }

  void share(Id id) {
    if (places_[id] != nowhere) return;
    places_[id] = first_shared_ + static_cast<Id>(shared.size());
    shared.push_back(graph_.tree(id));
  }

  void emit(Id id) {
    for (const Id operand : graph_[id].operands()) {
      if (last_use_[operand] != id || places_[operand] < first_temporary_) continue;
      spare_.push_back(places_[operand]);
      last_use_[operand] = nowhere;  // In a*a it is given up only once.
    }
    if (places_[id] == nowhere) {
      if (spare_.empty()) spare_.push_back(first_temporary_ + temporaries++);
      places_[id] = spare_.back();
      spare_.pop_back();
    }
    instructions.push_back(instruction_for(graph_[id], places_, places_[id]));
  }

  const Graph& graph_;
  std::vector<Id> places_;
  std::vector<Id> last_use_;
  std::vector<Id> spare_;
  Id first_shared_ = 0;
  Id first_temporary_ = 0;
};

/// Formulas that are computed for one row at a time.
class Scalars {
 public:
  Scalars(std::span<const Tree> formulas, std::span<const std::string_view> columns, const Resolver& resolve)
      : listing_(formulas) {
    for (const Node& node : listing_.inputs) {
      const auto column = static_cast<std::size_t>(std::ranges::find(columns, node.name) - columns.begin());
      const bool is_name = node.op == Op::name;
      sources_.push_back({!is_name                  ? &node.number
                          : column < columns.size() ? nullptr
                                                    : place_of(node, resolve),
                          column});
    }
  }

  Scalars(Scalars&&) = default;  // No copy, since it points at its own numbers.

  std::size_t results() const { return listing_.outputs.size(); }

  /// Calls give(k, value) for each formula.
  [[gnu::flatten]] void run(std::span<const double* const> columns, std::size_t row,
                            std::vector<double>& values, const auto& give) const {
    if (values.size() < listing_.size()) values.resize(listing_.size());
    for (std::size_t i = 0; const auto& [place, column] : sources_)
      values[i++] = place != nullptr ? *place : columns[column][row];
    for (const Instruction& step : listing_.instructions) values[step.result] = step.perform(values);
    for (std::size_t k = 0; const Id output : listing_.outputs) give(k++, values[output]);
  }

 private:
  struct Source {
    const double* place;  ///< Null for a column.
    std::size_t column;
  };

  Listing listing_;
  std::vector<Source> sources_;
};

}  // namespace

struct Program::Code {
  Scalars shared;  ///< The parts that are the same in every row, such as sin(t), are computed once.
  Scalars whole;
  std::size_t temporaries;
  std::size_t cost;
  std::vector<Instruction> instructions;
};

Program::Program(std::span<const Tree> formulas, std::span<const std::string_view> columns,
                 const Resolver& resolve) {
  const Lowered lowered = lower(formulas);
  Layout layout(lowered, columns);
  std::size_t cost = 0;
  for (const Instruction& step : layout.instructions) cost += cost_of(step.op);
  code_ = std::make_shared<const Code>(Code{{layout.shared, columns, resolve},
                                            {formulas, columns, resolve},
                                            layout.temporaries,
                                            cost,
                                            std::move(layout.instructions)});
}

std::size_t Program::cost() const { return code_->cost; }

void Program::run(std::size_t rows, std::span<const double* const> columns,
                  std::span<double* const> results) const {
  struct Scratch {
    std::vector<double> values;
    std::vector<AlignedDoubles> storage;
    std::vector<Column> table;
  };
  thread_local Scratch of_thread;
  auto& [values, storage, table] = of_thread;
  const Code& code = *code_;
  if (rows < fewest_rows) {
    for (std::size_t i = 0; i < rows; ++i)
      code.whole.run(columns, i, values, [&](std::size_t k, double value) { results[k][i] = value; });
    return;
  }
  constexpr std::size_t batch_length = batch_rows / widest_vector;
  const auto reserve = [](auto& list, std::size_t size) { list.resize(std::max(list.size(), size)); };
  const std::size_t shared_count = code.shared.results();
  reserve(storage, shared_count + code.temporaries * batch_length);
  reserve(table, columns.size() + results.size() + shared_count + code.temporaries);

  Column* next = table.data() + columns.size() + results.size();
  code.shared.run({}, 0, values, [&](std::size_t k, double value) {
    storage[k].values.fill(value);
    *next++ = {storage[k].values.data(), 0};
  });
  for (std::size_t k = 0; k < code.temporaries; ++k)
    *next++ = {storage[shared_count + k * batch_length].values.data(), every_row};

  for (std::size_t first = 0; first < rows; first += batch_rows) {
    next = table.data();
    // No instruction writes to an input.
    for (const double* column : columns)
      *next++ = {column ? const_cast<double*>(column) + first : nullptr, every_row};
    for (double* result : results) *next++ = {result + first, every_row};
    run_batch(code.instructions, table.data(), std::min(batch_rows, rows - first));
  }
}

}  // namespace phasebox::expr
