#include <algorithm>

#include "base/resource.hpp"
#include "integrators/method.hpp"

// Every built-in method, in the order of the menus. NAME stands for the function `Method NAME()` in
// methods/NAME.cpp.
#define PHASEBOX_METHODS(ENTRY) \
  ENTRY(euler)                  \
  ENTRY(taylor)                 \
  ENTRY(symplectic_euler)       \
  ENTRY(midpoint)               \
  ENTRY(heun)                   \
  ENTRY(predictor_corrector)    \
  ENTRY(verlet)                 \
  ENTRY(boris)                  \
  ENTRY(rattle)                 \
  ENTRY(xpbd)                   \
  ENTRY(rk4)                    \
  ENTRY(yoshida4)               \
  ENTRY(adams_bashforth2)       \
  ENTRY(backward_euler)         \
  ENTRY(linearized_euler)       \
  ENTRY(baraff_witkin)          \
  ENTRY(trapezoid)              \
  ENTRY(implicit_midpoint)      \
  ENTRY(bdf2)                   \
  ENTRY(gauss4)                 \
  ENTRY(step_doubling)          \
  ENTRY(bs3)                    \
  ENTRY(dopri5)                 \
  ENTRY(radau5)

namespace phasebox::integrators {

#define PHASEBOX_DECLARE(name) Method name();
PHASEBOX_METHODS(PHASEBOX_DECLARE)

std::span<const base::Resource> method_sources();

std::span<const Method> builtin_methods() {
#define PHASEBOX_DESCRIBE(name) name(),
  static const std::vector<Method> methods{PHASEBOX_METHODS(PHASEBOX_DESCRIBE)};
  return methods;
}

bool same_id(std::string_view left, std::string_view right) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [&](char l, char r) { return lower(l) == lower(r); });
}

const Method* find_builtin(std::string_view id) {
  for (const Method& method : builtin_methods()) {
    if (same_id(method.id, id)) return &method;
  }
  return nullptr;
}

SourceFile source_of(const Method& method) {
  // An author's own method may bear the name of a built-in one.
  const Method* builtin = find_builtin(method.id);
  if (builtin == nullptr || (builtin->name != method.name && builtin->first_order_form == nullptr)) return {};
  std::string name = method.id + ".cpp";
  std::replace(name.begin(), name.end(), '-', '_');
  return {"src/integrators/methods/" + name, base::find_resource(method_sources(), name).value_or("")};
}

}  // namespace phasebox::integrators
