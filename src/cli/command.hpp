#pragma once

// A subcommand is a value: its help, its options and a function. To add one, write a file like lists.cpp and
// name its command in all_commands().

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/cli.hpp"
#include "sim/open.hpp"

namespace phasebox::cli {

struct Option {
  std::string name;   ///< Such as "--until".
  std::string value;  ///< What the help calls its value, such as "T"; empty for a switch.
  std::string help;
  bool required = false;
  bool repeatable = false;
  bool takes_word = false;  ///< A flag that may also be written --flag=WORD.
};

/// What was typed. A value that is wrong throws std::invalid_argument, which makes the exit status 2.
class Arguments {
 public:
  std::string scene = "spiral";
  std::vector<std::string> files;  ///< After the scene.
  std::map<std::string, std::vector<std::string>, std::less<>> given;

  bool has(std::string_view option) const { return !all(option).empty(); }
  std::vector<std::string> all(std::string_view option) const;
  std::optional<std::string> text(std::string_view option) const;
  std::optional<double> number(std::string_view option) const;
  std::optional<double> positive(std::string_view option) const;
  std::optional<int> integer(std::string_view option, int least, int most) const;
  std::optional<std::size_t> choice(std::string_view option, std::span<const std::string_view> words) const;

  /// WIDTHxHEIGHT, in pixels.
  std::optional<std::array<int, 2>> size(std::string_view option) const;
  /// The path of a file to write, which must not be the scene's own.
  std::optional<std::string> output(std::string_view option) const;

  /// The value of --until, which is no earlier than the scene's start; by default, that start.
  double until() const;
  /// The same, for what needs some time to pass.
  double later_until() const;
  sim::Overrides overrides() const;
  /// The names in --columns.
  std::vector<std::string> columns() const;
  /// The word of --reveal; none without the flag. Refuses a word that none of the locked lanes has.
  std::optional<std::string> revealing_word(const std::vector<scene::Lane>& lanes) const;

  /// The scene, opened, with the overrides and the table of --data.
  sim::Setup setup_to_edit() const;
  sim::Setup setup() const { return for_output(setup_to_edit()); }
  /// Heeds --reveal, and gives each lane that is still a mystery a label to be told apart by.
  sim::Setup for_output(sim::Setup setup) const;

 private:
  const sim::Setup& opened() const;
  double start() const;
  sim::Setup revealed(sim::Setup setup) const;

  mutable std::optional<sim::Setup> opened_;
  mutable std::optional<double> start_;
};

/// A number, or arithmetic such as 1/60, that was given for this option.
double to_number(std::string_view option, const std::string& text);

/// Throws the complaint "OPTION: message".
[[noreturn]] void refuse(std::string_view option, const std::string& message);

struct Command {
  enum class Scene {
    none,
    read,  ///< It takes SCENE.
    run,   ///< It takes --method, --dt and the other overrides too.
  };

  std::string name;
  std::string summary;
  Scene scene = Scene::run;
  std::vector<Option> options;
  std::function<void(const Arguments&, Host&)> run;
  bool shows_data = false;  ///< It takes --data.
  std::string files{};      ///< What the files after SCENE are, if it takes any.
};

Option until_option();
Option reveal_option();
Option json_option();
Option columns_option();

/// In the order of the help.
std::vector<Command> all_commands();

Command window_command();
Command shot_command();
Command check_command();
Command save_command();
Command link_command();
Command page_command();
Command methods_command();
Command scenes_command();
Command simulate_command();
Command sweep_command();
Command converge_command();
Command stability_command();
Command diagnose_command();
Command plot_command();
Command table_command();
Command picture_command();
Command animate_command();

}  // namespace phasebox::cli
