// The commands that hand a scene on: to the window, to a picture, to a file, or only to the validator.

#include <fmt/format.h>

#include <ostream>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "scene/particles.hpp"

namespace phasebox::cli {
namespace {

void check(const Arguments& arguments, Host& host) {
  const scene::Document document = sim::open_scene(arguments.scene);
  const scene::Scene& scene = document.scene();
  std::vector<std::string> contents;
  const auto mention = [&](std::size_t count, const char* noun) {
    if (count > 0)
      contents.push_back(fmt::format("{} {}{}", base::format_count(count), noun, count > 1 ? "s" : ""));
  };
  mention(scene::particle_count(scene), "particle");
  mention(scene.springs.size(), "spring");
  mention(scene.walls.size(), "wall");
  mention(scene.variables.size(), "variable");
  mention(scene.cautions.size(), "caution");
  mention(scene.lanes.size(), "lane");
  mention(scene.slides.size(), "slide");
  host.out << base::printable(arguments.scene) << ": ok (" << base::join(contents) << ")\n";
}

void save(const Arguments& arguments, Host& /*host*/) {
  base::write_file(*arguments.text("--out"), sim::open_scene(arguments.scene).text());
}

void shot(const Arguments& arguments, Host& host) {
  const auto [width, height] = arguments.size("--size").value_or(std::array{1600, 900});
  host.shot(arguments.setup(), arguments.until(), base::to_path(*arguments.output("--out")), width, height);
}

}  // namespace

Command window_command() {
  return {.summary = "A particle sandbox for learning numerical integration. Opens the window.",
          .run = [](const Arguments& arguments, Host& host) { host.open_window(arguments.setup()); }};
}

Command shot_command() {
  return {.name = "shot",
          .summary = "Save a picture of the whole window at time T",
          .options = {until_option(),
                      {"--out", "FILE.png", "Where to save it", true},
                      {"--size", "WxH", "In pixels (default: 1600x900)"}},
          .run = shot};
}

Command check_command() {
  return {"check", "Report all that is wrong with a scene", Command::Scene::read, {}, check};
}

Command save_command() {
  return {"save",
          "Write a scene as the window's Save does",
          Command::Scene::read,
          {{"--out", "FILE", "Where to write it", true}},
          save};
}

}  // namespace phasebox::cli
