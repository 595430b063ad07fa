#include "expr/functions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace phasebox::expr {
namespace {

constexpr auto built_in_functions = std::to_array<Function>({
    {"sin", Op::sin},
    {"cos", Op::cos},
    {"tan", Op::tan},
    {"asin", Op::asin},
    {"acos", Op::acos},
    {"atan", Op::atan},
    {"atan2", Op::atan2, 2, 2},
    {"sinh", Op::sinh},
    {"cosh", Op::cosh},
    {"tanh", Op::tanh},
    {"asinh", Op::asinh},
    {"acosh", Op::acosh},
    {"atanh", Op::atanh},
    {"exp", Op::exp},
    {"log", Op::log},
    {"ln", Op::log},
    {"log10", Op::log10},
    {"log2", Op::log2},
    {"pow", Op::power, 2, 2},
    {"sqrt", Op::sqrt},
    {"cbrt", Op::cbrt},
    {"erf", Op::erf},
    {"abs", Op::abs},
    {"sign", Op::sign},
    {"sgn", Op::sign},
    {"heaviside", Op::less_or_equal},
    {"if", Op::choose, 3, 3},
    {"min", Op::min, 2, Function::any_number},
    {"max", Op::max, 2, Function::any_number},
    {"floor", Op::floor},
    {"ceil", Op::ceil},
    {"round", Op::round},
    {"mod", Op::mod, 2, 2},
    {"hypot", Op::hypot, 2, Function::any_number},
    {"clamp", Op::max, 3, 3},
});

/// The functions of books and of other languages, and how they are written here.
constexpr auto foreign_functions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"arcsin", "asin(x)"},
    {"arccos", "acos(x)"},
    {"arctan", "atan(x)"},
    {"arctan2", "atan2(y, x)"},
    {"arcsinh", "asinh(x)"},
    {"arccosh", "acosh(x)"},
    {"arctanh", "atanh(x)"},
    {"cot", "1/tan(x)"},
    {"sec", "1/cos(x)"},
    {"csc", "1/sin(x)"},
    {"coth", "1/tanh(x)"},
    {"sech", "1/cosh(x)"},
    {"csch", "1/sinh(x)"},
    {"erfc", "1 - erf(x)"},
    {"exp2", "2^x"},
    {"expm1", "exp(x) - 1"},
    {"log1p", "log(1 + x)"},
    {"fabs", "abs(x)"},
    {"signum", "sign(x)"},
    {"heav", "heaviside(x)"},
    {"heavyside", "heaviside(x)"},
    {"ceiling", "ceil(x)"},
    {"power", "x^y"},
    {"where", "if(c, a, b)"},
    {"clip", "clamp(x, a, b)"},
    {"flr", "floor(x)"},
    {"sqr", "x^2 for a square, or sqrt(x) for its root"},
});

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(built_in_functions, name, &Function::name);
  return found == built_in_functions.end() ? nullptr : &*found;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  names.reserve(built_in_functions.size());
  for (const Function& function : built_in_functions) names.emplace_back(function.name);
  return names;
}

std::string function_hint(std::string_view name) {
  // As in np.sin and Math.Sin.
  const std::string plain = base::lowercase(name.substr(name.rfind('.') + 1));
  for (const auto& [foreign, spelling] : foreign_functions) {
    if (plain == foreign) return "write " + std::string(spelling);
  }
  for (const Function& function : built_in_functions) {
    const bool jumbled = plain.size() > 2 && std::ranges::is_permutation(plain, function.name);
    if (plain == function.name || (jumbled && plain[0] == function.name[0] && !find_function(plain)))
      return "did you mean " + std::string(function.name) + "?";
  }
  return "";
}

}  // namespace phasebox::expr
