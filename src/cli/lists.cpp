// `methods` and `scenes`.

#include <ostream>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/text_table.hpp"
#include "integrators/method.hpp"

namespace phasebox::cli {
namespace {

void list_methods(const Arguments& arguments, Host& host) {
  if (arguments.has("--json")) {
    const Json methods = Json::array(integrators::builtin_methods(), [](const integrators::Method& method) {
      return Json::object({{"id", method.id},
                           {"name", method.name},
                           {"order", method.order},
                           {"implicit", method.implicit},
                           {"symplectic", method.symplectic},
                           {"adaptive", method.adaptive()},
                           {"needs_acceleration", method.needs_acceleration}});
    });
    host.out << methods.text() << '\n';
    return;
  }
  TextTable table({"id", "name", "order", "kind"});
  for (const integrators::Method& method : integrators::builtin_methods()) {
    std::vector<std::string> kind{method.implicit ? "implicit" : "explicit"};
    if (method.symplectic) kind.emplace_back("symplectic");
    if (method.adaptive()) kind.emplace_back("adaptive");
    if (method.needs_acceleration && method.first_order_form == nullptr)
      kind.emplace_back("needs accelerations");
    table.add({method.id, method.name, std::to_string(method.order), base::join(kind)});
  }
  table.print(host.out);
}

void list_scenes(const Arguments& arguments, Host& host) {
  std::vector<scene::Document> documents;
  for (const std::string& name : sim::builtin_scene_names()) documents.push_back(sim::open_builtin(name));
  if (arguments.has("--json")) {
    const Json scenes = Json::array(documents, [](const scene::Document& document) {
      return Json::object(
          {{"name", document.file()}, {"title", document.scene().title}, {"topic", document.scene().topic}});
    });
    host.out << scenes.text() << '\n';
    return;
  }
  TextTable table({"name", "topic", "title"});
  for (const scene::Document& document : documents) {
    table.add({document.file(), document.scene().topic, document.scene().title});
  }
  table.print(host.out);
}

}  // namespace

Command methods_command() {
  return {"methods", "List the built-in methods", Command::Scene::none, {json_option()}, list_methods};
}

Command scenes_command() {
  return {"scenes", "List the built-in scenes", Command::Scene::none, {json_option()}, list_scenes};
}

}  // namespace phasebox::cli
