#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::diagnose {

/// A line of the method or of the model, for showing the wrong one beside the right one.
struct CodeLine {
  enum class Whose { both, yours, right };

  std::string text;
  Whose whose = Whose::both;

  bool operator==(const CodeLine&) const = default;
};

/// The one change that makes a right program give a table's numbers.
struct Mistake {
  enum class Kind { weight, stage, time, order, stale_force, parameter, start, step, rows };

  Kind kind = Kind::weight;
  std::string text{};  ///< A sentence.
  std::string name{};  ///< Of what is wrong, where it has one.
  std::optional<double> value{};
  std::vector<CodeLine> lines{};

  bool operator==(const Mistake&) const = default;
};

constexpr std::string_view word_for(Mistake::Kind kind) {
  constexpr std::string_view words[] = {"weight",    "stage", "time", "order", "stale-force",
                                        "parameter", "start", "step", "rows"};
  return words[static_cast<std::size_t>(kind)];
}

inline std::vector<CodeLine> yours_and_right(std::string yours, std::string right) {
  return {{std::move(yours), CodeLine::Whose::yours}, {std::move(right), CodeLine::Whose::right}};
}

}  // namespace phasebox::diagnose
