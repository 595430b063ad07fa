#include "scene/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/encoding.hpp"
#include "scene/limits.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {

struct Document::Contents {
  std::string text;
  std::string file;
  Scene scene;
  std::shared_ptr<const toml::node> tree;  ///< Kept only if there are parameters to change.
};

Document::Document(std::string text, std::string file, const Kinds& kinds, const MethodCheck& check_method) {
  Problems problems(file);
  if (text.size() > limits::file_bytes) {
    problems.stop(0, fmt::format("the file is too large; the limit is {} MB", limits::file_bytes >> 20));
  }
  text = decode_text(text, problems);
  CleanText clean = clean_up(text, problems);
  auto tree = parse_toml(clean, problems);
  Scene scene = read_scene(*tree, problems, {.kinds = kinds, .check_method = check_method});
  if (scene.parameters.empty()) tree.reset();
  contents_ = std::make_shared<Contents>(
      Contents{std::move(clean.text), std::move(file), std::move(scene), std::move(tree)});
}

const std::string& Document::text() const { return contents_->text; }
const std::string& Document::file() const { return contents_->file; }
const Scene& Document::scene() const { return contents_->scene; }

Scene Document::scene_with(const ParameterValues& values) const {
  const bool changed = std::ranges::any_of(scene().parameters, [&](const Parameter& parameter) {
    const auto given = values.find(parameter.name);
    return given != values.end() && given->second != parameter.value;
  });
  if (!changed) return scene();
  Problems problems(file());
  return read_scene(*contents_->tree, problems,
                    {.kinds = *scene().kinds, .overrides = values, .original = &scene()});
}

}  // namespace phasebox::scene
