// [[method]], [[tableau]], [[multistep]], [simulation] and [[lane]].

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/step_program.hpp"
#include "scene/limits.hpp"
#include "scene/multistep.hpp"
#include "scene/mystery.hpp"
#include "scene/read.hpp"
#include "scene/settings.hpp"
#include "scene/variables.hpp"

namespace phasebox::scene {
namespace {

/// Runs the check, and reports its complaint against the value.
void check_at(const Field& value, const MethodCheck& check, const Scene& scene, std::string_view id) {
  try {
    if (check) check(scene, id);
  } catch (const std::invalid_argument& complaint) {
    value.report(complaint.what());
  }
}

/// The id as its method spells it.
std::optional<std::string> read_method_id(const Field& value, const MethodCheck& check, const Scene& scene) {
  const auto given = value.text();
  if (!given) return std::nullopt;
  std::string id = base::lowercase(base::plain_text(*given));
  const auto is_it = [&](const std::string& name) { return base::lowercase(base::plain_text(name)) == id; };
  for (const TypedMethod& method : scene.methods) {
    if (!is_it(method.name)) continue;
    if (scene.tracers || first_with_rate(scene) != nullptr)
      check_at(value, check, scene, method.name);  // It may need accelerations.
    return method.name;
  }
  for (const std::string& name : own_method_names(scene)) {
    if (is_it(name)) return name;
  }
  check_at(value, check, scene, id);
  return id;
}

/// A sealed method makes its lane a mystery, whatever the key `mystery` says.
void read_lane_method(const Field& value, const MethodCheck& check, const Scene& scene, Lane& lane) {
  const std::optional<Lane> sealed = value.is_text() ? unsealed(*value.text()) : std::nullopt;
  if (!sealed) {
    lane.method = read_method_id(value, check, scene).value_or(lane.method);
    return;
  }
  lane.method = sealed->method;
  lane.mystery = true;
  lane.lock = sealed->lock;
  try {
    if (check) check(scene, lane.method);
  } catch (const std::invalid_argument&) {
    value.report("this hidden method cannot run the scene: one of the two has changed since it was hidden");
  }
}

std::vector<double> read_weights(const Field& list, std::size_t most = limits::stages) {
  std::vector<double> weights;
  for (const Field& item : list.items(most)) weights.push_back(item.number().value_or(0));
  return weights;
}

/// False if the tableau has no usable shape.
bool read_tableau(Table& table, Tableau& tableau) {
  const Field a = table.required("a");
  const Field b = table.required("b");
  tableau.b = read_weights(b);
  bool square = true;
  for (const Field& row : a.items(limits::stages)) {
    tableau.a.push_back(read_weights(row));
    square = square && tableau.a.back().size() == a.size();
  }
  if (!a || !b) return false;
  if (tableau.a.empty() || !square) {
    a.fail("must be square, with a row and a column for each stage, as in [[0, 0], [1, 0]]");
  } else if (tableau.b.size() != tableau.a.size()) {
    b.fail(fmt::format("must have one weight for each of the {} stages", tableau.a.size()));
  }
  return square && !tableau.b.empty() && tableau.b.size() == tableau.a.size();
}

/// False if the coefficients make no method.
bool read_multistep(Table& table, Multistep& method) {
  const Field alpha = table.required("alpha");
  const Field beta = table.required("beta");
  method.alpha = read_weights(alpha, limits::steps + 1);
  method.beta = read_weights(beta, limits::steps + 1);
  method.starter = base::plain_text(table["starter"].text().value_or(method.starter));
  if (!alpha || !beta || method.alpha.size() < alpha.size() || method.beta.size() < beta.size()) return false;
  if (method.alpha.size() < 2) {
    alpha.fail("must have two numbers or more, oldest first, as in [-1, 1]");
  } else if (method.beta.size() != method.alpha.size()) {
    beta.fail(fmt::format("must have {} numbers, as alpha has; the last is 0 in an explicit method",
                          method.alpha.size()));
  } else if (method.alpha.back() == 0) {
    alpha.fail("must not end with 0: the oldest comes first, and the last multiplies the new state");
  } else {
    return true;
  }
  return false;
}

/// False if one of them is not text.
bool read_lines(const Field& list, std::vector<std::string>& lines) {
  const std::vector<Field> items = list.items(limits::lines);
  for (const Field& item : items) {
    if (const auto text = item.text()) lines.push_back(*text);
  }
  return lines.size() == items.size() && (!items.empty() || list.is_empty_list());
}

/// False if the method has a mistake.
bool read_typed_method(Table& table, const Scene& scene, TypedMethod& method) {
  const Field start = table["start"];
  const Field step = table.required("step");
  const bool start_is_read = !start || read_lines(start, method.start);
  if (!read_lines(step, method.step) || !start_is_read) return false;
  ParameterValues parameters;
  for (const Parameter& parameter : scene.parameters) parameters[parameter.name] = parameter.value;
  try {
    expr::parse_step(method.step, parameters, method.start, scene.formulas);
    return true;
  } catch (const expr::StepError& error) {
    const Field& list = error.in_start ? start : step;
    const std::vector<std::string>& lines = error.in_start ? method.start : method.step;
    if (error.line >= lines.size()) {
      list.report(error.what());
    } else {
      list.items(limits::lines)[error.line].fail(
          fmt::format("= {}: {}", base::in_quotes(lines[error.line]), error.what()));
    }
    return false;
  }
}

/// Each is checked in a scene that has no other, so that one's mistake is not laid at another's door.
void read_own_methods(Table& file, const MethodCheck& check, Scene& scene) {
  NameSet names;
  std::map<std::string, std::string> spellings;
  Scene starters{.parameters = scene.parameters,
                 .formulas = scene.formulas};  // With those that are sound so far.
  const auto read_name = [&](Table& table) {
    std::string name = names.read(table);
    if (const std::string& first = spellings.emplace(base::lowercase(name), name).first->second;
        first != name) {
      table["name"].report("duplicate name: a method's id is read in any letter case, so this is " +
                           base::in_quotes(first) + " again");
    }
    return name;
  };
  file["method"].tables(limits::methods, [&](Table& table) {
    TypedMethod method{.name = read_name(table)};
    if (read_typed_method(table, scene, method) && !method.name.empty()) {
      check_at(table["name"], check,
               {.parameters = scene.parameters, .formulas = scene.formulas, .methods = {method}},
               method.name);
      starters.methods.push_back(method);
    }
    scene.methods.push_back(std::move(method));
  });
  file["tableau"].tables(limits::methods, [&](Table& table) {
    Tableau tableau{.name = read_name(table)};
    if (read_tableau(table, tableau) && !tableau.name.empty()) {
      check_at(table["name"], check, {.tableaus = {tableau}}, tableau.name);
      starters.tableaus.push_back(tableau);
    }
    scene.tableaus.push_back(std::move(tableau));
  });
  file["multistep"].tables(limits::methods, [&](Table& table) {
    Multistep method{.name = read_name(table)};
    if (read_multistep(table, method) && !method.name.empty()) {
      starters.others.of<Multistep>() = {method};
      check_at(table["starter"] ? table["starter"] : table["name"], check, starters, method.name);
    }
    scene.others.of<Multistep>().push_back(std::move(method));
  });
}

}  // namespace

std::vector<Lane> read_lanes(const Field& methods, const Field& lanes, const Lane& defaults,
                             const MethodCheck& check, Reading& reading) {
  const Scene& scene = reading.scene;
  std::vector<Lane> by_method;
  for (const Field& item : methods.items(limits::lanes)) {
    by_method.push_back(defaults);
    by_method.back().method = read_method_id(item, check, scene).value_or(defaults.method);
  }
  std::vector<Lane> listed;
  lanes.tables(limits::lanes, [&](Table& table) {
    Lane lane = by_method.empty() ? defaults : by_method.front();
    stepping_settings().read(table, reading, lane);
    lane_settings().read(table, reading, lane);
    read_lane_method(table["method"], check, scene, lane);
    listed.push_back(std::move(lane));
  });
  if (methods.is_empty_list() && listed.empty()) methods.fail("is empty; name at least one, as in [\"rk4\"]");
  return listed.empty() ? by_method : listed;
}

void read_methods_and_lanes(Table& file, const Names& names, const MethodCheck& check, Scene& scene) {
  read_own_methods(file, check, scene);
  scene.simulation.contacts = scene.contacts.mode;
  Reading reading{scene, names};
  Field methods = file["lane"].absent();
  file["simulation"].table([&](Table& table) {
    stepping_settings().read(table, reading, scene.simulation);
    methods = table["methods"];
    if (table["energy"]) scene.energy = read_expression(table["energy"], names, Use::equation);
    table["start"];  // It has been read already.
    scene.reverse_at = table["reverse_at"].number();
    if (scene.reverse_at.value_or(scene.start) < scene.start)
      table["reverse_at"].fail("must not be before the start");
    if (const auto reason = why_not_reversible(scene); reason && scene.reverse_at)
      table["reverse_at"].report(*reason);
  });
  scene.lanes = read_lanes(methods, file["lane"], scene.simulation, check, reading);
  if (scene.lanes.empty()) scene.lanes.push_back(scene.simulation);
}

}  // namespace phasebox::scene
