#include "expr/step_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "expr/grammar.hpp"

namespace phasebox::expr {
namespace {

using Tokens = std::span<const Token>;
using Sum = StepProgram::Sum;

[[noreturn]] void fail(const std::string& message, Tokens where) {
  throw Error(message, where.front().offset,
              where.back().offset + where.back().length - where.front().offset);
}

bool is_name(const Token& token) { return token.kind == Token::Kind::name; }
bool ends_value(const Token& token) { return token.kind != Token::Kind::symbol || token.is(")"); }

bool starts_evaluation(Tokens tokens) {
  return tokens.size() > 1 && is_name(tokens[0]) && (tokens[0].text == "a" || tokens[0].text == "f") &&
         tokens[1].is("(");
}

/// The places of the binary operators, out of those given, that no brackets enclose.
std::vector<std::size_t> outermost(Tokens tokens, std::initializer_list<std::string_view> symbols) {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i].is("(")) - static_cast<int>(tokens[i].is(")"));
    const bool wanted = std::ranges::any_of(symbols, [&](std::string_view s) { return tokens[i].is(s); });
    if (wanted && depth == 0 && i > 0 && ends_value(tokens[i - 1])) places.push_back(i);
  }
  return places;
}

/// What stands between the operators.
struct Piece {
  const Token* before;
  Tokens tokens;
};

std::vector<Piece> cut(Tokens tokens, std::initializer_list<std::string_view> symbols) {
  std::vector<Piece> pieces;
  std::size_t start = 0;
  std::vector<std::size_t> places = outermost(tokens, symbols);
  places.push_back(tokens.size());
  for (const std::size_t place : places) {
    pieces.push_back({start > 0 ? &tokens[start - 1] : nullptr, tokens.subspan(start, place - start)});
    start = place + 1;
  }
  return pieces;
}

/// The place of the bracket that closes the one at `open`, or the size if none does.
std::size_t closing(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i].is("(")) - static_cast<int>(tokens[i].is(")"));
    if (depth == 0) return i;
  }
  return tokens.size();
}

/// The first evaluation that has no other inside it, or nothing.
Tokens first_evaluation(Tokens tokens) {
  Tokens found;
  for (std::size_t i = 0, end = tokens.size(); i < end; ++i) {
    if (!starts_evaluation(tokens.subspan(i))) continue;
    end = closing(tokens, i + 1);
    if (end == tokens.size()) fail("this bracket is never closed", tokens.subspan(i + 1, 1));
    found = tokens.subspan(i, end + 1 - i);
  }
  return found;
}

class Parser {
 public:
  Parser(bool second_order, const NamedNumbers& parameters) {
    program_.second_order = second_order;
    program_.numbers = parameters;
    for (const char* name : {"h", "dt", "t"}) program_.numbers[name] = 0;
    vectors_ = {"x"};
    if (second_order) vectors_.emplace_back("v");
  }

  void add_line(std::size_t source, std::string_view text, Tokens tokens) {
    text_ = text;
    if (!is_name(tokens[0]) || tokens.size() < 2 || !tokens[1].is("=")) {
      fail("a line is a name, \"=\" and a value, as in x = x + h*v",
           tokens.first(std::min<std::size_t>(2, tokens.size())));
    }
    if (tokens.size() == 2) fail("a value is missing after \"=\"", tokens.last(1));

    const std::vector<Token> value = without_inner_evaluations(source, tokens.subspan(2));
    StepProgram::Line line{.source = source, .name = tokens[0].text};
    if (starts_evaluation(value)) {
      read_evaluation(value, line);
    } else if (check(value); has_vector(value)) {
      line.sums.push_back(sum(value));
    } else {
      line.kind = StepProgram::Kind::number;
      line.formula = formula(value);
    }
    declare(tokens.first(1), line);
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
  /// Gives each evaluation inside a formula a line of its own, and puts that line's vector in its place.
  std::vector<Token> without_inner_evaluations(std::size_t source, Tokens value) {
    std::vector<Token> tokens(value.begin(), value.end());
    for (int count = 1;; ++count) {
      const Tokens call = first_evaluation(tokens);
      if (call.empty() || call.size() == tokens.size()) return tokens;
      StepProgram::Line line{.source = source, .name = call[0].text};
      read_evaluation(call, line);
      // No author can spell this name, since # starts a comment.
      const Token result{.kind = Token::Kind::name,
                         .text = fmt::format("#{}", count),
                         .offset = call[0].offset,
                         .length = call.back().offset + call.back().length - call[0].offset};
      line.vector = vector_called(result.text);
      program_.lines.push_back(std::move(line));
      const auto place = tokens.begin() + (call.data() - tokens.data());
      *tokens.erase(place, place + std::ssize(call) - 1) = result;
    }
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

  bool has_vector(Tokens tokens) const {
    return std::ranges::any_of(tokens,
                               [&](const Token& token) { return is_name(token) && find_vector(token.text); });
  }

  std::string call_form() const { return program_.second_order ? "a(x, v, t)" : "f(x, t)"; }

  void declare(Tokens target, StepProgram::Line& line) {
    const std::string& name = line.name;
    if (name == "h" || name == "dt" || name == "t") {
      fail(name + " cannot be assigned; the lane sets the step and advances the time", target);
    }
    if (!is_identifier(name) || name == "pi") {
      fail(base::in_quotes(name) + " cannot be used as a name", target);
    }
    if (line.kind == StepProgram::Kind::number) {
      if (find_vector(name)) fail(name + " is a vector, and the right side is a number", target);
      program_.numbers.try_emplace(name, 0);
      return;
    }
    // From here on the vector hides any number of the same name, such as a parameter k.
    line.vector = vector_called(name);
  }

  /// Checks the grammar and the names of one value.
  void check(Tokens tokens) const {
    std::vector<Token> ended(tokens.begin(), tokens.end());
    ended.push_back({.offset = tokens.back().offset + tokens.back().length});
    parse(ended, {});
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string& name = tokens[i].text;
      if (!is_name(tokens[i]) || ended[i + 1].is("(") || name == "pi") continue;
      if (!find_vector(name) && !program_.numbers.contains(name)) fail(unknown(name), tokens.subspan(i, 1));
    }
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

  void read_evaluation(Tokens call, StepProgram::Line& line) {
    if ((call[0].text == "a") != program_.second_order) {
      fail("a method calls either a(x, v, t) or f(x, t), not both", call.first(1));
    }
    if (++evaluations_ > max_step_evaluations)
      fail(fmt::format("a method can evaluate {} at most {} times", call_form(), max_step_evaluations), call);
    const std::vector<Piece> arguments = cut(call.subspan(2, call.size() - 3), {","});
    const std::size_t wanted = program_.second_order ? 3 : 2;
    if (arguments.size() != wanted || arguments.back().tokens.empty()) {
      fail(fmt::format("{} takes {} arguments, as in {}", call[0].text, wanted, call_form()), call);
    }
    line.kind = StepProgram::Kind::evaluation;
    for (std::size_t i = 0; i < wanted; ++i) {
      const Tokens argument = arguments[i].tokens;
      check(argument);
      const bool is_time = i + 1 == wanted;
      if (has_vector(argument) == is_time) {
        fail(fmt::format("this argument of {} must be a {}", call_form(), is_time ? "time" : "vector"),
             argument);
      }
      if (is_time) {
        line.formula = formula(argument);
      } else {
        line.sums.push_back(sum(argument));
      }
    }
  }

  std::size_t formula(Tokens tokens) {
    const std::size_t from = tokens.front().offset;
    program_.formulas.emplace_back(text_.substr(from, tokens.back().offset + tokens.back().length - from));
    return program_.formulas.size() - 1;
  }

  Sum sum(Tokens tokens) {
    if (const auto odd = outermost(tokens, {"<", ">", "<=", ">=", "==", "!=", "&&", "||", "?"});
        !odd.empty()) {
      fail("vectors cannot be compared or chosen between", tokens.subspan(odd[0], 1));
    }
    Sum total;
    for (const Piece& piece : cut(tokens, {"+", "-"})) {
      if (!has_vector(piece.tokens)) fail("a number cannot be added to a vector", piece.tokens);
      for (StepProgram::Term& term : product(piece.tokens)) {
        term.negative ^= piece.before && piece.before->is("-");
        total.push_back(std::move(term));
      }
    }
    return total;
  }

  Sum product(Tokens tokens) {
    Sum terms;
    std::vector<StepProgram::Factor> factors;
    for (const Piece& piece : cut(tokens, {"*", "/"})) {
      const bool divides = piece.before && piece.before->is("/");
      if (!has_vector(piece.tokens)) {
        factors.push_back({formula(piece.tokens), divides});
      } else if (divides) {
        fail("nothing can be divided by a vector", piece.tokens);
      } else if (!terms.empty()) {
        fail("two vectors cannot be multiplied; one factor must be a number, such as h", tokens);
      } else {
        terms = signed_vector(piece.tokens);
      }
    }
    for (StepProgram::Term& term : terms)
      term.factors.insert(term.factors.end(), factors.begin(), factors.end());
    return terms;
  }

  Sum signed_vector(Tokens tokens) {
    bool negative = false;
    for (; tokens[0].is("+") || tokens[0].is("-"); tokens = tokens.subspan(1)) negative ^= tokens[0].is("-");
    if (tokens.size() == 1) return {{.vector = *find_vector(tokens[0].text), .negative = negative}};
    if (!tokens[0].is("(") || closing(tokens, 0) + 1 != tokens.size()) {
      fail("powers and functions take numbers, not vectors", tokens);
    }
    Sum terms = sum(tokens.subspan(1, tokens.size() - 2));
    for (StepProgram::Term& term : terms) term.negative ^= negative;
    return terms;
  }

  StepProgram program_;
  std::vector<std::string> vectors_;
  std::string_view text_;
  std::size_t evaluations_ = 0;
};

/// The first call says which kind of method it is.
bool is_second_order(const std::vector<std::vector<Token>>& lines) {
  bool names_v = false;
  for (const std::vector<Token>& tokens : lines) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (starts_evaluation(Tokens(tokens).subspan(i))) return tokens[i].text == "a";
      names_v = names_v || tokens[i].text == "v" || tokens[i].text == "a";
    }
  }
  return names_v;
}

}  // namespace

StepProgram parse_step(std::span<const std::string> lines, const NamedNumbers& parameters,
                       std::span<const std::string> start) {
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
      tokens.back().pop_back();
    }
    Parser parser(is_second_order(tokens), parameters);
    for (i = 0; i < all.size(); ++i) {
      if (!tokens[i].empty()) parser.add_line(in_own_list(i), all[i], tokens[i]);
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
