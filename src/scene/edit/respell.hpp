#pragma once

// New names in the text of an expression. Everything else stays as it was typed.

#include <map>
#include <optional>
#include <span>
#include <string>

namespace phasebox::scene {

/// Old names and new ones, for each sort of thing that an expression can name.
struct NewNames {
  using Names = std::map<std::string, std::string, std::less<>>;

  Names particles;
  Names generators;
  Names numbers;  ///< Parameters, variables and formulas. The new "name" may be any one value, such as (-2).
  Names functions;  ///< Formulas with arguments.
};

/// Either a [[particle]] or one of a generator's NAME_0, NAME_1, ... Nothing if it keeps its name.
std::optional<std::string> renamed_particle(const NewNames& names, std::string_view name);

/// Nothing if it does not change, or is no expression. `local` are the names that mean something else in it,
/// as a function's arguments do. Throws std::invalid_argument if a new name would be taken for one of those,
/// or for e.
std::optional<std::string> renamed_expression(const NewNames& names, std::string_view text,
                                              std::span<const std::string> local = {});

/// The same expression with `q'` for `q.v`.
std::string with_primes(std::string_view expression);

}  // namespace phasebox::scene
