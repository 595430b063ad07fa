// The commands that hand a scene on: to the window, to a picture, to a file, or only to the validator.

#include <fmt/format.h>

#include <istream>
#include <ostream>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/results.hpp"
#include "scene/kind.hpp"
#include "scene/mystery.hpp"
#include "scene/particles.hpp"
#include "sim/lecture.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::cli {
namespace {

void check(const Arguments& arguments, Host& host) {
  const scene::Document document = sim::open_scene(arguments.scene);
  sim::check_lecture(document);
  const scene::Scene& scene = document.scene();
  std::vector<std::string> contents;
  const auto mention = [&](std::size_t count, const char* noun) {
    if (count > 0)
      contents.push_back(fmt::format("{} {}{}", base::format_count(count), noun, count > 1 ? "s" : ""));
  };
  mention(scene::particle_count(scene), "particle");
  for (const char* table : {"spring", "rod", "wire", "wall"})
    mention(find_kind(scene, table)->list.count(scene), table);
  mention(scene.variables.size(), "variable");
  mention(scene.cautions.size(), "caution");
  mention(scene.lanes.size(), "lane");
  mention(scene.slides.size(), "slide");
  host.out << base::printable(arguments.scene) << ": ok (" << base::join(contents) << ")\n";

  for (const scene::Problem& problem : sim::undrawable_maths(document))
    host.err << "phasebox: warning: " << scene::Error({problem}).what() << '\n';
  sim::Sandbox sandbox(sim::Setup(document), {.record = false});
  for (std::size_t i = 0; i < sandbox.lane_count(); ++i)
    warn(host, sandbox.lane(i).settings(), step::sentences_of(sandbox.lane(i).warnings()));
}

/// Copies the file to NAME.bak. One that is there already moves on to NAME.bak2, or the next free number.
void keep_older(const std::string& path, Host& host) {
  namespace fs = std::filesystem;
  const fs::path backup = base::to_path(path + ".bak");
  fs::path free = backup;
  for (int number = 2; fs::exists(fs::symlink_status(free)); ++number)
    free = base::to_path(fmt::format("{}.bak{}", path, number));
  if (free != backup) fs::rename(backup, free);
  fs::copy_file(base::to_path(path), backup);
  host.err << "The older " << base::printable(path) << " is kept as " << base::printable(path) << ".bak\n";
}

void ask_to_replace(const std::string& path, Host& host) {
  host.err << base::printable(path) << " is there already, and differs. Replace it? [y/N] " << std::flush;
  std::string answer;
  std::getline(*host.keyboard, answer);
  answer = base::lowercase(base::trim(answer));
  if (answer != "y" && answer != "yes")
    throw std::runtime_error(base::printable(path) + " was left as it was");
}

bool holds_other_text(const std::string& path, const std::string& text) {
  const std::filesystem::path file = base::to_path(path);
  return std::filesystem::is_regular_file(file) &&
         (std::filesystem::file_size(file) != text.size() || base::read_file(path) != text);
}

std::string text_to_save(const scene::Document& document, const Arguments& arguments) {
  const std::optional<std::string> word = arguments.revealing_word(document.scene().lanes);
  if (!word) return scene::sealed_text(document);
  scene::Draft draft(document.text());
  scene::unseal_mysteries(draft, document.scene(), *word);
  return draft.text();
}

void save(const Arguments& arguments, Host& host) {
  const std::string path = *arguments.text("--out");
  const std::string text = text_to_save(sim::open_scene(arguments.scene), arguments);
  if (path == "-") {
    host.out << text;
    return;
  }
  base::AtomicFile file(path);
  file.write(text);
  if (holds_other_text(path, text)) (host.keyboard != nullptr ? ask_to_replace : keep_older)(path, host);
  file.commit();
}

void shot(const Arguments& arguments, Host& host) {
  const auto [width, height] = arguments.size("--size").value_or(std::array{1600, 900});
  const std::string path = *arguments.output("--out");
  if (path == "-") refuse("--out", "a picture cannot go to standard output; name a file");
  host.shot(arguments.setup(), arguments.until(), base::to_path(path), width, height);
}

}  // namespace

Command window_command() {
  return {.summary = "A particle sandbox for learning numerical integration. Opens the window.",
          .run = [](const Arguments& arguments, Host& host) { host.open_window(arguments.setup_to_edit()); },
          .shows_data = true};
}

Command shot_command() {
  return {.name = "shot",
          .summary = "Save a picture of the whole window at time T",
          .options = {until_option(),
                      {"--out", "FILE.png", "Where to save it", true},
                      {"--size", "WxH", "In pixels (default: 1600x900)"}},
          .run = shot,
          .shows_data = true};
}

Command check_command() {
  return {"check", "Report all that is wrong with a scene", Command::Scene::read, {}, check};
}

Command save_command() {
  return {"save",
          "Write a scene as the window's Save does",
          Command::Scene::read,
          {{"--out", "FILE", "Where to write it; - is standard output", true}, reveal_option()},
          save};
}

}  // namespace phasebox::cli
