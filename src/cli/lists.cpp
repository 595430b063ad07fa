// `methods` and `scenes`.

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/text_table.hpp"
#include "integrators/method.hpp"

namespace phasebox::cli {
namespace {

void list_methods(const Arguments& arguments, Host& host) {
  if (arguments.has("--json")) {
    Json json(host.out);
    return json.objects(integrators::builtin_methods(), [&](const integrators::Method& method) {
      json.key("id").value(method.id);
      json.key("name").value(method.name);
      json.key("order").value(method.order);
      json.key("implicit").value(method.implicit);
      json.key("symplectic").value(method.symplectic);
      json.key("adaptive").value(method.adaptive());
      json.key("needs_acceleration").value(method.needs_acceleration);
    });
  }
  TextTable table({"id", "name", "order", "kind"});
  for (const integrators::Method& method : integrators::builtin_methods()) {
    std::vector<std::string> kind{method.implicit ? "implicit" : "explicit"};
    if (method.symplectic) kind.emplace_back("symplectic");
    if (method.adaptive()) kind.emplace_back("adaptive");
    if (method.needs_acceleration) kind.emplace_back("not for flows");
    table.add({method.id, method.name, std::to_string(method.order), base::join(kind)});
  }
  table.print(host.out);
}

void list_scenes(const Arguments& arguments, Host& host) {
  std::vector<scene::Document> documents;
  for (const std::string& name : sim::builtin_scene_names()) documents.push_back(sim::open_builtin(name));
  if (arguments.has("--json")) {
    Json json(host.out);
    return json.objects(documents, [&](const scene::Document& document) {
      json.key("name").value(document.file());
      json.key("title").value(document.scene().title);
    });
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
