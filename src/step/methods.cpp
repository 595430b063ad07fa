#include "step/methods.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "base/text.hpp"
#include "integrators/multistep.hpp"
#include "integrators/own_methods.hpp"
#include "scene/variables.hpp"

namespace phasebox::step {
namespace {

using integrators::Method;

Method own_method(const scene::Scene& scene, const scene::TypedMethod& typed) {
  expr::NamedNumbers parameters;
  for (const scene::Parameter& parameter : scene.parameters) parameters[parameter.name] = parameter.value;
  try {
    return integrators::typed_method(typed.name, typed.step, parameters, typed.start, scene.formulas);
  } catch (const expr::StepError& error) {
    throw std::invalid_argument(fmt::format("line {} of the {}method {}: {}", error.line + 1,
                                            error.in_start ? "start of the " : "",
                                            base::in_quotes(typed.name), error.what()));
  }
}

Method own_method(const scene::Tableau& tableau) {
  return integrators::tableau_method(tableau.name, tableau.a, tableau.b);
}

/// What a name that courses use in several ways may mean; empty for any other.
std::string_view meanings_of(std::string_view id) {
  std::string letters;
  for (const char c : base::lowercase(id)) {
    if (c >= 'a' && c <= 'z') letters += c;
  }
  if (letters == "semiimplicit" || letters == "semiimpliciteuler") {
    return "symplectic-euler (what games mean by it) or linearized-euler (what some courses mean)";
  }
  if (letters == "modified" || letters == "modifiedeuler" || letters == "modifiedforwardeuler") {
    return "taylor, heun or predictor-corrector";
  }
  if (id.find_first_of("0123456789") == std::string_view::npos &&
      (letters == "rungekutta" || letters == "rk")) {
    return "rk4 (the classical one) or midpoint (what some notes mean)";
  }
  return {};
}

/// The id of a method that is also known by this name; empty if there is none.
std::string_view usual_id(std::string_view other_name) {
  constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"forward-euler", "euler"}, {"explicit-euler", "euler"},     {"implicit-euler", "backward-euler"},
      {"leapfrog", "verlet"},     {"velocity-verlet", "verlet"},   {"euler-cromer", "symplectic-euler"},
      {"improved-euler", "heun"}, {"crank-nicolson", "trapezoid"}, {"rk2", "midpoint"},
      {"rk45", "dopri5"},         {"dormand-prince", "dopri5"},    {"rk23", "bs3"},
      {"runge-kutta-4", "rk4"},   {"ab2", "adams-bashforth2"}};
  for (const auto& [name, id] : names) {
    if (integrators::same_id(name, other_name)) return id;
  }
  return {};
}

[[noreturn]] void refuse_unknown(const scene::Scene& scene, std::string_view id) {
  if (const std::string_view meanings = meanings_of(id); !meanings.empty()) {
    throw std::invalid_argument(
        fmt::format("{} names more than one method; choose {}", base::in_quotes(id), meanings));
  }
  std::vector<std::string> ids;
  for (const Method& method : integrators::builtin_methods()) ids.push_back(method.id);
  for (const std::string& name : scene::own_method_names(scene)) ids.push_back(name);

  std::string near(usual_id(id));
  if (near.empty()) near = base::nearest(base::lowercase(id), ids).value_or("");
  throw std::invalid_argument(fmt::format(
      "unknown method {}; {}", base::in_quotes(id),
      near.empty() ? "choose from " + base::join(ids) : "did you mean " + base::in_quotes(near) + "?"));
}

/// Any but the scene's multistep methods, which these may start.
Method find_plain_method(const scene::Scene& scene, std::string_view id) {
  for (const scene::TypedMethod& typed : scene.methods) {
    if (integrators::same_id(typed.name, id)) return own_method(scene, typed);
  }
  for (const scene::Tableau& tableau : scene.tableaus) {
    if (integrators::same_id(tableau.name, id)) return own_method(tableau);
  }
  if (const Method* method = integrators::find_builtin(id)) return *method;
  refuse_unknown(scene, id);
}

Method find_method(const scene::Scene& scene, std::string_view id) {
  for (const scene::Multistep& multistep : scene::multisteps_of(scene)) {
    if (integrators::same_id(multistep.name, id)) return method_from(scene, multistep);
  }
  return find_plain_method(scene, id);
}

}  // namespace

Method method_from(const scene::Scene& scene, const scene::Multistep& multistep) {
  integrators::Multistep method{multistep.alpha, multistep.beta};
  if (integrators::same_id(multistep.starter, multistep.name))
    throw std::invalid_argument("a method cannot start itself; use one such as rk4, or \"exact\"");
  if (!integrators::same_id(multistep.starter, scene::Multistep::exact))
    method.starter = find_plain_method(scene, multistep.starter);
  return integrators::multistep_method(multistep.name, std::move(method));
}

std::vector<Method> methods_for(const scene::Scene& scene) {
  const auto builtin = integrators::builtin_methods();
  std::vector<Method> methods(builtin.begin(), builtin.end());
  for (const scene::TypedMethod& typed : scene.methods) methods.push_back(own_method(scene, typed));
  for (const scene::Tableau& tableau : scene.tableaus) methods.push_back(own_method(tableau));
  for (const scene::Multistep& multistep : scene::multisteps_of(scene))
    methods.push_back(method_from(scene, multistep));
  // An author's own name wins.
  for (auto own = methods.begin() + std::ssize(builtin); own != methods.end(); ++own) {
    const Method* namesake = integrators::find_builtin(own->id);
    if (namesake != nullptr) methods[static_cast<std::size_t>(namesake - builtin.data())].id.clear();
  }
  std::erase_if(methods, [](const Method& method) { return method.id.empty(); });
  return methods;
}

std::optional<std::string> why_unsuited(const scene::Scene& scene, const Method& method) {
  const scene::Variable* const with_rate = scene::first_with_rate(scene);
  if (!method.needs_acceleration || (!scene.tracers && with_rate == nullptr)) return std::nullopt;
  if (method.first_order_form != nullptr && scene::is_first_order(scene)) return std::nullopt;
  if (scene.tracers) return "needs accelerations, and a flow has none";
  return "needs accelerations, and the variable " + base::in_quotes(with_rate->name) + " has only a rate";
}

Method resolve_method(const scene::Scene& scene, std::string_view id) {
  Method method = find_method(scene, id);
  if (const auto reason = why_unsuited(scene, method)) {
    throw std::invalid_argument(
        fmt::format("the method {} {}; use one that does not, such as euler, midpoint or rk4",
                    base::in_quotes(method.id), *reason));
  }
  return scene::is_first_order(scene) && method.first_order_form != nullptr ? method.first_order_form()
                                                                            : method;
}

}  // namespace phasebox::step
