#include "ui/editor/properties.hpp"

#include "scene/settings.hpp"

namespace phasebox::ui {
namespace {

using scene::Key;
using scene::Type;

Key name_key() { return {"name", Type::name, "Whatever uses the name follows it"}; }

}  // namespace

std::vector<Key> keys_of(const scene::Draft& source, scene::Thing thing) {
  std::vector<Key> keys;
  if (thing.kind->named != scene::Named::no) keys.push_back(name_key());
  for (const Key& key : thing.kind->keys) {
    const bool applies = key.only_with == nullptr || source.has(thing.path() / key.only_with);
    if (applies && !label_of(key).empty()) keys.push_back(key);
  }
  return keys;
}

std::vector<Key> keys_of(const scene::Scene& scene, std::string_view table) {
  std::vector<Key> keys = table == "world" ? scene::world_settings().keys() : std::vector<Key>();
  for (const scene::Kind& kind : scene.kinds->singles) {
    if (kind.table == table) keys.insert(keys.end(), kind.keys.begin(), kind.keys.end());
  }
  return keys;
}

std::vector<Key> keys_of(std::string_view table) {
  if (table == "contacts") return scene::contact_settings().keys();
  if (table == "simulation")
    return {{"start", Type::number, "The time at which the run begins", "Start", "0"}};
  if (table == "parameter") {
    return {name_key(),
            {"value", Type::number, "What the scene starts with"},
            {"min", Type::number, "The slider's left end", "Min", "automatic"},
            {"max", Type::number, "The slider's right end", "Max", "automatic"},
            {"label", Type::words, "Shown on the slider", "Label", "its name"},
            {"log", Type::flag, "For values that span many powers of ten", "Logarithmic", "false"}};
  }
  return {{"title", Type::words, "The scene's heading"},
          {"about", Type::prose, "What the scene shows"},
          {"try", Type::prose, "Something for the student to do", "Try it"},
          {"topic", Type::words, "What the scene is an example of"},
          {"next", Type::words, "The file or the built-in scene that follows this one"}};
}

}  // namespace phasebox::ui
