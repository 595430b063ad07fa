#include "expr/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "expr/error.hpp"
#include "expr/tokens.hpp"

namespace phasebox::expr {

std::string Definition::left_side() const {
  return arguments.empty() ? name : name + "(" + base::join(arguments, ", ") + ")";
}

Definition parse_left_side(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  const Token* next = tokens.data();
  const auto require = [&](bool holds) {
    if (!holds) throw Error("write a name, such as r, or a function, such as f(u, w)", 0, text.size());
  };
  const auto take_name = [&] {
    require(next->kind == Token::Kind::name && is_identifier(next->text) && next->text != "pi");
    return (next++)->text;
  };
  Definition definition{.name = take_name()};
  if (next->is("(")) {
    do {
      const Token& argument = *++next;
      if (std::ranges::count(definition.arguments, argument.text) > 0)
        throw Error(base::in_quotes(argument.text) + " comes twice", argument.offset, argument.length);
      definition.arguments.push_back(take_name());
    } while (next->is(","));
    require((next++)->is(")"));
  }
  require(next->kind == Token::Kind::end);
  return definition;
}

std::string Element::name() const {
  const char* const part = is_velocity ? ".v" : "";
  if (!relative) return fmt::format("{}[{}]{}", row, index, part);
  return index == 0 ? fmt::format("{}[i]{}", row, part) : fmt::format("{}[i{:+}]{}", row, index, part);
}

std::optional<Element> element_named(std::string_view name) {
  const std::size_t bracket = name.find('[');
  if (bracket == std::string_view::npos) return std::nullopt;
  std::string_view index = name.substr(bracket + 1);
  Element element{.row = std::string(name.substr(0, bracket)),
                  .relative = index.starts_with('i'),
                  .is_velocity = name.ends_with(".v")};
  index.remove_prefix(index.starts_with("i+") ? 2 : element.relative ? 1 : 0);
  std::from_chars(index.data(), index.data() + index.size(), element.index);
  return element;
}

}  // namespace phasebox::expr
