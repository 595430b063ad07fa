#include "expr/step_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "expr/grammar.hpp"
#include "expr/graph.hpp"

namespace phasebox::expr {
namespace {

using Tokens = std::span<const Token>;
using Sum = StepProgram::Sum;

/// Of one line. A function that names its argument twice doubles them.
constexpr std::size_t most_terms = 4096;

/// They take too few values here as well, so that the message about a wrong one can show the right form.
constexpr std::array<Call, 2> evaluations{{{"a", 0, 3, true}, {"f", 0, 3, true}}};

/// `place` is a token or a node.
[[noreturn]] void refuse(const auto& place, const std::string& message) {
  throw Error(message, place.offset, place.length);
}

class Parser {
 public:
  Parser(bool second_order, const NamedNumbers& parameters, std::span<const Definition> formulas) {
    program_.second_order = second_order;
    program_.numbers = parameters;
    for (const char* name : {"h", "dt", "t"}) program_.numbers[name] = 0;
    vectors_ = {"x"};
    if (second_order) vectors_.emplace_back("v");
    for (const Definition& formula : formulas) vocabulary_.formulas[formula.name] = formula;
    for (const Call& evaluation : evaluations) vocabulary_.formulas.erase(std::string(evaluation.name));
  }

  /// The tokens finish with the end.
  void add_line(std::size_t source, Tokens tokens) {
    if (!tokens[0].is_name() || !tokens[1].is("=")) {
      const Token& last = tokens[tokens.size() > 2 ? 1 : 0];
      throw Error("a line is a name, \"=\" and a value, as in x = x + h*v", tokens[0].offset,
                  last.offset + last.length - tokens[0].offset);
    }
    if (tokens.size() == 3) refuse(tokens[1], "a value is missing after \"=\"");

    graph_ = {};
    sums_.clear();
    const Id root = graph_.add(parse(tokens.subspan(2), vocabulary(), evaluations));
    StepProgram::Line line{.source = source, .name = tokens[0].text};
    for (Id id = 0; id < root; ++id) sums_.push_back(sum_at(id, source));
    if (graph_[root].op == Op::call) {
      read_evaluation(graph_[root], line);
    } else if (Sum value = sum_at(root, source); !value.empty()) {
      line.sums.push_back(std::move(value));
    } else {
      line.kind = StepProgram::Kind::number;
      line.number = graph_.tree(root);
    }
    declare(tokens[0], line);
    program_.lines.push_back(std::move(line));
  }

  /// The lines so far were those of `start`.
  void end_start() { program_.start = std::exchange(program_.lines, {}); }

  StepProgram finish() {
    program_.vectors = vectors_;
    for (const StepProgram::Line& line : program_.start) {
      if (line.kind == StepProgram::Kind::number) program_.kept_numbers.push_back(line.name);
    }
    // A vector that the step reads before it has set it must come from the step before.
    std::vector<bool> known(vectors_.size());
    known[0] = true;
    if (program_.second_order) known[1] = true;
    for (const StepProgram::Line& line : program_.lines) {
      for (const Sum& terms : line.sums) {
        for (const StepProgram::Term& term : terms) {
          if (!known[term.vector]) program_.kept_vectors.push_back(term.vector);
          known[term.vector] = true;
        }
      }
      if (line.kind != StepProgram::Kind::number) known[line.vector] = true;
    }
    return std::move(program_);
  }

 private:
  /// The method's own names hide the scene's formulas.
  const Vocabulary& vocabulary() {
    vocabulary_.constants = program_.numbers;
    vocabulary_.variables = {vectors_.begin(), vectors_.end()};
    std::erase_if(vocabulary_.formulas, [&](const auto& formula) {
      return program_.numbers.contains(formula.first) || find_vector(formula.first);
    });
    return vocabulary_;
  }

  std::size_t vector_called(const std::string& name) {
    if (!find_vector(name)) vectors_.push_back(name);
    return *find_vector(name);
  }

  std::optional<std::size_t> find_vector(std::string_view name) const {
    const auto found = std::ranges::find(vectors_, name);
    if (found == vectors_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - vectors_.begin());
  }

  std::string call_form() const { return program_.second_order ? "a(x, v, t)" : "f(x, t)"; }

  void declare(const Token& target, StepProgram::Line& line) {
    const std::string& name = line.name;
    if (name == "h" || name == "dt" || name == "t") {
      refuse(target, name + " cannot be assigned; the lane sets the step and advances the time");
    }
    if (!is_identifier(name) || name == "pi") {
      refuse(target, base::in_quotes(name) + " cannot be used as a name");
    }
    if (line.kind == StepProgram::Kind::number) {
      if (find_vector(name)) refuse(target, name + " is a vector, and the right side is a number");
      program_.numbers.try_emplace(name, 0);
      return;
    }
    // From here on the vector hides any number of the same name, such as a parameter k.
    line.vector = vector_called(name);
  }

  std::string unknown(const std::string& name) const {
    const std::string start = "unknown name " + base::in_quotes(name);
    if (name == "a" || name == "f")
      return fmt::format("{}; evaluate it first, as in {} = {}", start, name, call_form());
    if (name == "u" || name == "v") {
      return start +
             (program_.second_order ? "; the state is x and v" : "; with f(x, t), x is the whole state");
    }
    std::vector<std::string> known = vectors_;
    std::erase_if(known, [](const std::string& other) { return other.starts_with('#'); });
    for (const auto& number : program_.numbers) known.push_back(number.first);
    return start + base::suggestion(name, known);
  }

  void read_evaluation(const Node& call, StepProgram::Line& line) {
    if ((call.name == "a") != program_.second_order)
      throw Error("a method calls either a(x, v, t) or f(x, t), not both", call.offset, 1);
    if (++evaluations_ > max_step_evaluations)
      refuse(call,
             fmt::format("a method can evaluate {} at most {} times", call_form(), max_step_evaluations));
    const std::size_t wanted = program_.second_order ? 3 : 2;
    if (call.count != wanted)
      refuse(call, fmt::format("{} takes {} arguments, as in {}", call.name, wanted, call_form()));
    line.kind = StepProgram::Kind::evaluation;
    for (std::size_t i = 0; i < wanted; ++i) {
      const Id argument = call.of[i];
      const bool is_time = i + 1 == wanted;
      if (sums_[argument].empty() != is_time) {
        refuse(graph_[argument],
               fmt::format("this argument of {} must be a {}", call_form(), is_time ? "time" : "vector"));
      }
      if (is_time) {
        line.number = graph_.tree(argument);
      } else {
        line.sums.push_back(sums_[argument]);
      }
    }
  }

  /// A node as a sum of vectors, given those before it; empty for a number.
  Sum sum_at(Id id, std::size_t source) {
    const Node& node = graph_[id];
    if (node.op == Op::name) {
      if (const auto vector = find_vector(node.name)) return {{*vector}};
      if (!program_.numbers.contains(node.name)) refuse(node, unknown(node.name));
    }
    if (node.op == Op::call) {
      // An evaluation inside a formula gets a line of its own. No author can spell its name: # starts a
      // comment.
      StepProgram::Line line{.source = source, .name = node.name};
      read_evaluation(node, line);
      line.vector = vector_called(fmt::format("#{}", id));
      program_.lines.push_back(line);
      return {{line.vector}};
    }
    const bool has_vector = std::ranges::any_of(node.operands(), [&](Id of) { return !sums_[of].empty(); });
    return has_vector ? combined(node) : Sum();
  }

  Sum combined(const Node& node) const {
    const auto [a, b, c] = node.of;
    const auto weighted = [](Sum terms, const auto& weigh) {
      for (StepProgram::Term& term : terms) term.weight = weigh(term.weight);
      return terms;
    };
    switch (node.op) {
      case Op::negate: return weighted(sums_[a], std::negate());
      case Op::add:
      case Op::subtract: {
        if (sums_[a].empty() || sums_[b].empty())
          refuse(graph_[sums_[a].empty() ? a : b], "a number cannot be added to a vector");
        Sum terms = node.op == Op::add ? sums_[b] : weighted(sums_[b], std::negate());
        terms.insert(terms.begin(), sums_[a].begin(), sums_[a].end());
        if (terms.size() > most_terms)
          refuse(node, fmt::format("a sum can have at most {} terms", most_terms));
        return terms;
      }
      case Op::multiply: {
        if (!sums_[a].empty() && !sums_[b].empty())
          refuse(node, "two vectors cannot be multiplied; one factor must be a number, such as h");
        const Tree factor = graph_.tree(sums_[a].empty() ? a : b);
        return weighted(sums_[sums_[a].empty() ? b : a], [&](const Tree& weight) { return weight * factor; });
      }
      case Op::divide: {
        if (!sums_[b].empty()) refuse(graph_[b], "nothing can be divided by a vector");
        const Tree divisor = graph_.tree(b);
        return weighted(sums_[a], [&](const Tree& weight) { return weight / divisor; });
      }
      default:
        refuse(node, node.op >= Op::less ? "vectors cannot be compared or chosen between"
                                         : "powers and functions take numbers, not vectors");
    }
  }

  StepProgram program_;
  std::vector<std::string> vectors_;
  Vocabulary vocabulary_;
  Graph graph_;            ///< Of the line in hand,
  std::vector<Sum> sums_;  ///< and for each of its nodes.
  std::size_t evaluations_ = 0;
};

/// The first call says which kind of method it is.
bool is_second_order(const std::vector<std::vector<Token>>& lines) {
  bool names_v = false;
  for (const std::vector<Token>& tokens : lines) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if ((tokens[i].text == "a" || tokens[i].text == "f") && tokens[i + 1].is("("))
        return tokens[i].text == "a";
      names_v = names_v || tokens[i].text == "v" || tokens[i].text == "a";
    }
  }
  return names_v;
}

}  // namespace

StepProgram parse_step(std::span<const std::string> lines, const NamedNumbers& parameters,
                       std::span<const std::string> start, std::span<const Definition> formulas) {
  std::vector<std::string_view> all(start.begin(), start.end());
  all.insert(all.end(), lines.begin(), lines.end());
  const auto in_own_list = [&](std::size_t place) {
    return place < start.size() ? place : place - start.size();
  };
  std::size_t i = 0;
  try {
    std::vector<std::vector<Token>> tokens;
    for (; i < all.size(); ++i) {
      if (in_own_list(i) == max_step_lines) {
        throw Error(fmt::format("a {} can have at most {} lines", i < start.size() ? "start" : "step",
                                max_step_lines),
                    0, all[i].size());
      }
      tokens.push_back(tokenize(all[i].substr(0, all[i].find('#'))));
    }
    Parser parser(is_second_order(tokens), parameters, formulas);
    for (i = 0; i < all.size(); ++i) {
      if (tokens[i].size() > 1) parser.add_line(in_own_list(i), tokens[i]);
      if (i + 1 == start.size()) parser.end_start();
    }
    StepProgram program = parser.finish();
    const auto changes_state = [&](const StepProgram::Line& line) {
      return line.name == "x" || (program.second_order && line.name == "v");
    };
    if (std::ranges::any_of(program.lines, changes_state)) return program;
    i = lines.empty() ? start.size() : all.size() - 1;
    throw Error("the step never changes the state; add a line that starts with x =", 0,
                lines.empty() ? 0 : all[i].size());
  } catch (const Error& error) {
    throw StepError(error, in_own_list(i), i < start.size());
  }
}

}  // namespace phasebox::expr
