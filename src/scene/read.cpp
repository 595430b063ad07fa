#include "scene/read.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scene/limits.hpp"
#include "scene/read_formulas.hpp"
#include "scene/read_tables.hpp"
#include "scene/read_variables.hpp"
#include "scene/size.hpp"

namespace phasebox::scene {
namespace {

constexpr int newest_format = 1;

void read_heading(Table& file, Problems& problems, Scene& scene) {
  const Field format = file["format"];
  if (const auto number = format.integer(1, 1'000'000); number > newest_format) {
    problems.stop(format.line(),
                  fmt::format("this scene has format {}, which is newer than the format {} that this "
                              "Phasebox reads; get a newer Phasebox",
                              *number, newest_format));
  }
  scene.title = file["title"].text().value_or("");
  scene.topic = file["topic"].text().value_or("");
}

/// Ahead of the rest of its table, since paths are placed at that time.
void read_start(const Field& simulation, Scene& scene) {
  if (!simulation.is_table()) return;
  for (const Field& entry : simulation.entries(limits::tables)) {
    if (entry.key() == "start") scene.start = entry.number().value_or(0);
  }
}

}  // namespace

Scene read_scene(const toml::node& root, Problems& problems, const ReadOptions& options) {
  Source source{.problems = problems, .has_gaps = problems.count() > 0};
  Scene scene{.kinds = &options.kinds};
  Field(source, &root, "").table([&](Table& file) {
    read_heading(file, problems, scene);
    const FormulaReader formulas(file, source, scene);
    read_parameters(file, source, options, scene);
    read_start(file["simulation"], scene);
    VariableReader variables(file, source, scene);
    scene.tracers = std::ranges::any_of(options.kinds.singles,
                                        [&](const Kind& kind) { return kind.carries && file[kind.table]; });
    TableReader tables(file, problems, scene);
    tables.read_makers();
    const Names names(scene);
    check_parameter_names(file, problems, scene);
    formulas.check(names);
    variables.check(names);
    read_world_and_contacts(file, names, problems, scene);
    tables.read_others(names);
    if (!scene.contacts.threshold_given) scene.contacts.threshold = default_contact_threshold(scene);
    read_methods_and_lanes(file, names, options.check_method, scene);
    Reading reading{scene, names};
    tables.read(*find_kind(scene, "plot"), reading);
    read_presentation(file, names, options.check_method, scene);
    tables.check_together();
  });
  problems.throw_if_any();
  return scene;
}

std::string NameSet::read(Table& table, std::string fallback) {
  const Field value = fallback.empty() ? table.required("name") : table["name"];
  std::string name = value.text().value_or(std::move(fallback));
  if (value.is_text() && (base::trim(name).empty() || base::printable(name) != name)) {
    value.fail("must be one line of text, and not empty");
  } else if (name.size() > limits::name_bytes) {
    value.fail(fmt::format("is too long; the limit is {} characters", limits::name_bytes));
  }
  const auto [first, is_new] = lines_.emplace(name, value ? value.line() : table.line());
  if (!is_new && !name.empty()) {
    const std::string message = fmt::format("duplicate name {}, already used on line {}; choose another",
                                            base::in_quotes(name), first->second);
    if (value) {
      value.report(message);
    } else {
      table.report("this table's default name is a " + message);
    }
  }
  return name;
}

bool check_among(const Field& value, const std::string& name, const std::vector<std::string>& known) {
  const bool found = std::ranges::find(known, name) != known.end();
  if (!found) value.report("unknown name " + base::in_quotes(name) + base::suggestion(name, known));
  return found;
}

std::vector<std::string> read_names_among(const Field& list, const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const Field& item : list.items(limits::lines)) {
    if (const auto name = item.text(); name && check_among(item, *name, known)) names.push_back(*name);
  }
  return names;
}

std::optional<std::uint32_t> read_particle(const Field& value, const Names& names) {
  const auto name = value.text();
  const auto index = name ? names.particle(*name) : std::nullopt;
  if (name && !index) value.report(names.no_such_particle(*name));
  return index;
}

}  // namespace phasebox::scene
