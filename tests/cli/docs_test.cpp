// Every ```toml block of the manual must be a valid scene, and every command in a ```sh block must succeed.
// A scene whose first line is `# NAME.toml` is saved under that name for the page's later commands.

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/running.hpp"
#include "scene/plot_names.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_in(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  for (const std::string& line : split(page, '\n')) {
    if (base::trim(line).starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({std::string(base::trim(line).substr(3)), ""});
    } else if (inside) {
      blocks.back().text += line.ends_with('\\') && blocks.back().language != "toml"
                                ? line.substr(0, line.size() - 1)
                                : line + '\n';
    }
  }
  return blocks;
}

void try_scene(const std::string& text) {
  const std::string first = text.substr(0, text.find('\n'));
  const std::string name =
      first.starts_with("# ") && first.ends_with(".toml") ? first.substr(2) : "example.toml";
  base::write_file(name, text);
  try {
    const scene::Document document = sim::checked_document(text, name);
    if (document.scene().particles.empty()) return;  // A few tables, to be added to a scene.
    const Outcome outcome = run_words({"simulate", name, "--until", "0.1"});
    EXPECT_EQ(outcome.status, 0) << text << outcome.err;
  } catch (const scene::Error& error) {
    ADD_FAILURE() << text << error.what();
  }
}

/// False if the line is not one of the program's commands.
bool try_command(const std::string& line) {
  std::vector<std::string> words = split_words(line);
  if (words.empty() || (words[0] != "./run" && words[0] != "phasebox")) return false;
  words.erase(words.begin());
  for (const char* script_only : {"build", "test", "bench", "package"}) {
    if (!words.empty() && words[0] == script_only) return false;
  }
  const auto is_named = [&](const Command& command) { return !words.empty() && words[0] == command.name; };
  if (std::ranges::any_of(all_commands(), is_named)) {
    // The shell gets the line as a reader would type it. It starts with cd because Windows drops a leading
    // quote.
    const std::string typed =
        "cd . && \"" PHASEBOX_PROGRAM "\" >printed.txt " + line.substr(line.find(words[0], line.find(' ')));
    EXPECT_EQ(std::system(typed.c_str()), 0) << line;  // NOLINT(bugprone-command-processor)
  } else {
    const Outcome outcome = run_words(words);  // The window, which would wait to be closed.
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
  }
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if ((words[i] != "--out" && words[i] != "--csv") || words[i + 1] == "-") continue;
    EXPECT_FALSE(base::read_file(words[i + 1]).empty()) << line;
  }
  return true;
}

TEST(Manual, EveryExampleWorks) {
  std::vector<std::filesystem::path> pages;
  for (const char* folder : {".", "docs"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  int scenes = 0;
  int commands = 0;
  for (const std::filesystem::path& page : pages) {
    SCOPED_TRACE(base::to_utf8(page));
    const std::vector<Block> blocks = blocks_in(base::read_file(base::to_utf8(page)));
    const ScratchFolder folder;
    const WorkingIn there(folder.path());
    std::filesystem::create_directory("docs");
    for (const Block& block : blocks) {
      if (block.language == "toml") {
        try_scene(block.text);
        ++scenes;
      } else if (block.language == "sh") {
        for (const std::string& line : split(block.text, '\n')) commands += try_command(line) ? 1 : 0;
      }
    }
  }
  EXPECT_GE(scenes, 4);
  EXPECT_GE(commands, 10);
}

TEST(Manual, MentionsEveryCommandOptionAndPlot) {
  const std::string commands = base::read_file("docs/command-line.md");
  for (const Command& command : all_commands()) {
    EXPECT_NE(commands.find('`' + command.name), std::string::npos) << command.name;
    for (const Option& option : command.options) {
      EXPECT_NE(commands.find(option.name), std::string::npos) << command.name << ' ' << option.name;
    }
  }
  const std::string scenes = base::read_file("docs/scenes.md");
  for (const std::string_view plot : scene::builtin_plot_names) {
    EXPECT_NE(scenes.find('`' + std::string(plot) + '`'), std::string::npos) << plot;
  }
}

}  // namespace
}  // namespace phasebox::cli
