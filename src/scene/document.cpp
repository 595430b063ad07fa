#include "scene/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "scene/encoding.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {

namespace {

/// Where the file's first lane with the same parameters is; 0 if it has none.
int line_of_lane(const toml::node* tree, const std::vector<Lane>& lanes, const Lane& lane) {
  const auto index = std::ranges::find(lanes, lane.parameters, &Lane::parameters) - lanes.begin();
  const toml::node* const node = tree->at_path(fmt::format("lane[{}].parameters", index)).node();
  return node == nullptr ? 0 : static_cast<int>(node->source().begin.line);
}

}  // namespace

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
  const auto contents = std::make_shared<Contents>(
      Contents{std::move(clean.text), std::move(file), std::move(scene), std::move(tree)});
  contents_ = contents;
  if (std::ranges::any_of(contents->scene.lanes, [](const Lane& lane) { return !lane.parameters.empty(); }))
    contents->scene.lanes = lanes_with({});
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

Scene Document::scene_for(const Lane& lane, const ParameterValues& values) const {
  if (lane.parameters.empty()) return scene_with(values);
  ParameterValues all = lane.parameters;
  all.insert(values.begin(), values.end());
  std::vector<std::string> settings;
  for (const auto& [name, value] : lane.parameters) settings.push_back(fmt::format("{} = {}", name, value));
  const std::string whose = fmt::format("in the lane with {}: ", fmt::join(settings, ", "));
  try {
    Scene own = scene_with(all);
    const Scene shared = scene_with(values);
    if (particle_count(own) == particle_count(shared) &&
        std::ranges::equal(own.variables, shared.variables, {}, &Variable::size, &Variable::size))
      return own;
  } catch (const Error& error) {
    std::vector<Problem> problems = error.problems();
    for (Problem& problem : problems) problem.message.insert(0, whose);
    throw Error(std::move(problems));
  }
  throw Error({Problem{
      file(), line_of_lane(contents_->tree.get(), scene().lanes, lane),
      whose + "the number of particles must be the same in every lane, and so must each row's count"}});
}

std::vector<Lane> Document::lanes_with(const ParameterValues& values) const {
  std::vector<Lane> lanes = scene_with(values).lanes;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].parameters.empty()) continue;
    Lane own = scene_for(lanes[i], values).lanes[i];
    own.parameters = std::move(lanes[i].parameters);
    lanes[i] = std::move(own);
  }
  return lanes;
}

}  // namespace phasebox::scene
