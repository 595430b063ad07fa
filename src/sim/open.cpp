#include "sim/open.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "elements/registry.hpp"
#include "scene/builtin.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"
#include "step/methods.hpp"

namespace phasebox::sim {
namespace {

constexpr std::string_view extension = ".toml";

[[noreturn]] void refuse(std::string place, std::string message, int line = 0) {
  throw scene::Error({scene::Problem{std::move(place), line, std::move(message)}});
}

std::optional<std::string_view> builtin_text(std::string_view name) {
  return base::find_resource(scene::builtin_scenes(), base::lowercase(name) + std::string(extension));
}

scene::Document open_file(const std::string& path) {
  try {
    return checked_document(base::read_file(path, scene::limits::file_bytes), path);
  } catch (const base::FileError& error) {
    refuse(path, error.reason());
  }
}

[[noreturn]] void refuse_missing(const std::string& name) {
  std::error_code error;
  // A file manager that hides extensions lets people give one twice, or think there is none.
  for (const char* ending : {".toml", ".txt", ".toml.txt"}) {
    if (std::filesystem::exists(base::to_path(name + ending), error)) {
      refuse(name, "there is no such file; did you mean " + base::in_quotes(name + ending) + "?");
    }
  }
  const auto near = base::nearest(name, builtin_scene_names());
  refuse(name,
         "there is no such file or built-in scene; " + (near ? "did you mean " + base::in_quotes(*near) + "?"
                                                             : "`phasebox scenes` lists those built in"));
}

void check_parameter_names(const scene::Scene& scene, const scene::ParameterValues& values) {
  std::vector<std::string> known;
  known.reserve(scene.parameters.size());
  for (const scene::Parameter& parameter : scene.parameters) known.push_back(parameter.name);
  for (const auto& [name, value] : values) {
    if (std::ranges::find(known, name) != known.end()) continue;
    refuse("--set", "the scene has no parameter " + base::in_quotes(name) +
                        (known.empty() ? ", nor any other" : base::suggestion(name, known)));
  }
}

std::vector<scene::Lane> lanes_for(const scene::Scene& scene, const std::vector<std::string>& methods) {
  if (methods.empty()) return scene.lanes;
  if (methods.size() > scene::limits::lanes) {
    refuse("--method", "too many lanes; the limit is " + std::to_string(scene::limits::lanes));
  }
  std::vector<scene::Lane> lanes(methods.size(), scene.simulation);
  try {
    for (std::size_t i = 0; i < methods.size(); ++i) {
      lanes[i].method = step::resolve_method(scene, base::plain_text(methods[i])).id;
    }
  } catch (const std::invalid_argument& error) {
    refuse("--method", error.what());
  }
  return lanes;
}

}  // namespace

scene::Document checked_document(std::string text, std::string file) {
  return elements::read(std::move(text), std::move(file), [](const scene::Scene& scene, std::string_view id) {
    step::resolve_method(scene, id);
  });
}

scene::Document open_builtin(const std::string& name) {
  const auto text = builtin_text(name);
  if (!text) refuse_missing(name);
  return checked_document(std::string(*text), base::lowercase(name));
}

scene::Document open_scene(const std::string& path_or_name) {
  std::error_code error;
  const auto status = std::filesystem::status(base::to_path(path_or_name), error);
  const bool missing = status.type() == std::filesystem::file_type::not_found;
  if (missing || (std::filesystem::is_directory(status) && builtin_text(path_or_name))) {
    return open_builtin(path_or_name);
  }
  scene::Document document = open_file(path_or_name);
  const std::vector<scene::Slide>& slides = document.scene().slides;
  const bool lecture =
      std::ranges::any_of(slides, [](const scene::Slide& slide) { return !slide.scene.empty(); });
  if (!lecture && scene::particle_count(document.scene()) == 0 && document.scene().variables.empty()) {
    refuse(path_or_name, "the scene has nothing that moves; add a [[particle]] or a [[variable]]", 1);
  }
  return document;
}

std::vector<std::string> builtin_scene_names() {
  std::vector<std::string> names;
  for (const base::Resource& file : scene::builtin_scenes()) {
    names.emplace_back(file.name.substr(0, file.name.size() - extension.size()));
  }
  std::ranges::sort(names);
  return names;
}

Setup make_setup(const scene::Document& document, const Overrides& overrides) {
  check_parameter_names(document.scene(), overrides.parameters);
  Setup setup(document);
  setup.parameters = overrides.parameters;
  if (overrides.dt) setup.equal_cost = false;  // It would give each lane another dt than the one asked for.
  // A lane's dt may itself be an expression of the parameters.
  setup.lanes = overrides.parameters.empty() ? lanes_for(document.scene(), overrides.methods)
                : overrides.methods.empty()
                    ? document.lanes_with(setup.parameters)
                    : lanes_for(document.scene_with(setup.parameters), overrides.methods);
  for (scene::Lane& lane : setup.lanes) {
    lane.dt = overrides.dt.value_or(lane.dt);
    lane.tolerance = overrides.tolerance.value_or(lane.tolerance);
    lane.cautions = overrides.cautions.value_or(lane.cautions);
    lane.constraints = overrides.constraints.value_or(lane.constraints);
    lane.contacts = overrides.contacts.value_or(lane.contacts);
  }
  return setup;
}

}  // namespace phasebox::sim
