#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <ostream>
#include <utility>

#include "base/parallel.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/interrupt.hpp"
#include "integrators/method.hpp"

namespace phasebox::cli {
namespace {

std::vector<Option> override_options() {
  return {
      {.name = "--method",
       .value = "ID",
       .help = "Run this method in place of the lanes; repeatable",
       .repeatable = true},
      {"--dt", "DT", "The step of every lane"},
      {"--tolerance", "TOL", "The tolerance of every adaptive lane"},
      {"--cautions", "on|off", "Heed or ignore the scene's cautions"},
      {"--contacts", "MODE", "caution, swept or naive"},
      {"--constraints", "MODE", "project, multiplier, baumgarte or penalty"},
      {.name = "--set",
       .value = "PARAMETER=VALUE",
       .help = "Change a parameter; repeatable",
       .repeatable = true},
      reveal_option(),
      {"--threads", "N", "Use at most N threads; results are the same"},
  };
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.shows_data)
    options.insert(options.end(), {{"--data", "FILE", "Show this table as one more lane"}, columns_option()});
  if (command.scene == Command::Scene::run)
    std::ranges::copy(override_options(), std::back_inserter(options));
  return options;
}

std::string method_list() {
  std::string text = "\nMETHODS:";
  std::size_t column = 80;
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (column + method.id.size() > 76) {
      text += "\n";
      column = 0;
    }
    text += "  " + method.id;
    column += method.id.size() + 2;
  }
  return text + "\n";
}

std::string command_list() {
  std::string text = "\nCOMMANDS (`phasebox COMMAND --help` says more):\n";
  for (Command& command : all_commands()) {
    command.name.resize(12, ' ');
    text += "  " + command.name + command.summary + "\n";
  }
  return text;
}

/// Complains of a word that no option took, and offers what may have been meant.
[[noreturn]] void refuse_extra(const std::string& word, const Command& command) {
  if (!word.starts_with('-')) {
    throw std::invalid_argument("unexpected argument " + base::in_quotes(word) +
                                "; a path with spaces needs quotes");
  }
  std::vector<std::string> known{"--help"};
  for (const Option& option : options_of(command)) known.push_back(option.name);
  throw std::invalid_argument("unknown option " + base::in_quotes(word) +
                              base::suggestion(word.substr(0, word.find('=')), known));
}

/// Nothing if the help or the version was asked for, and has been printed.
std::optional<Arguments> parse(const Command& command, std::span<const std::string> words, Host& host) {
  CLI::App app(command.summary, command.name.empty() ? "phasebox" : "phasebox " + command.name);
  app.allow_extras()->allow_windows_style_options(false);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "phasebox " PHASEBOX_VERSION, "Print the version");

  Arguments arguments;
  if (command.scene != Command::Scene::none) {
    app.add_option("SCENE", arguments.scene, "A file, or a built-in scene (default: spiral)")->type_name("");
  }
  if (!command.files.empty()) app.add_option("FILE", arguments.files, command.files)->type_name("");
  const std::vector<Option> options = options_of(command);
  for (const Option& option : options) {
    CLI::Option* added = option.value.empty()
                             ? app.add_flag(option.name)->disable_flag_override(!option.takes_word)
                             : app.add_option(option.name)->type_name(option.value);
    added->description(option.help + (option.required ? " (required)" : ""));
    added->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                 : CLI::MultiOptionPolicy::TakeLast);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    host.out << base::trim(app.help()) << '\n'
             << (command.name.empty() ? command_list() : "")
             << (command.scene == Command::Scene::run ? method_list() : "");
    return std::nullopt;
  } catch (const CLI::CallForVersion& version) {
    host.out << version.what() << '\n';
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(base::printable(error.what()));
  }

  for (const std::string& word : app.remaining()) {
    if (word != "--") refuse_extra(word, command);
  }
  for (const Option& option : options) {
    arguments.given[option.name] = app[option.name]->results();
    if (option.required && !arguments.has(option.name)) {
      throw std::invalid_argument(command.name + " needs " + option.name + " " + option.value);
    }
  }
  return arguments;
}

/// The first word is a command or else the window's scene. One that is neither, but nearly a command, is a
/// slip.
Command choose_command(std::span<const std::string> words) {
  const std::string first = words.empty() ? "" : words.front();
  std::vector<std::string> names;
  for (Command& command : all_commands()) {
    if (command.name == first) return std::move(command);
    names.push_back(command.name);
  }
  std::error_code ignored;
  if (first.find_first_of("-./\\") == std::string::npos &&
      !std::filesystem::exists(base::to_path(first), ignored)) {
    if (base::nearest(first, names) && !base::nearest(first, sim::builtin_scene_names())) {
      throw std::invalid_argument("unknown command " + base::in_quotes(first) +
                                  base::suggestion(first, names));
    }
  }
  return window_command();
}

void dispatch(std::span<const std::string> words, Host& host) {
  if (!words.empty() && words.front() == "help") {
    std::vector<std::string> asked(words.begin() + 1, words.end());
    asked.insert(asked.empty() ? asked.end() : asked.begin() + 1, "--help");
    if (asked.front() != "help") return dispatch(asked, host);
  }
  const Command command = choose_command(words);
  const bool is_window = command.name.empty();
  const std::optional<Arguments> arguments = parse(command, words.subspan(is_window ? 0 : 1), host);
  if (!arguments) return;

  std::optional<base::ThreadLimit> limit;
  if (const auto threads = arguments->integer("--threads", 1, 1024))
    limit.emplace(static_cast<std::size_t>(*threads));
  std::optional<CleanInterrupts> interrupts;
  if (!is_window) interrupts.emplace();  // The window asks about unsaved work instead.
  command.run(*arguments, host);
}

}  // namespace

int run(std::span<const std::string> words, Host& host) {
  try {
    dispatch(words, host);
    if (!host.out.flush()) throw std::runtime_error("cannot write to standard output");
    return std::exchange(host.status, 0);
  } catch (const scene::Error& error) {
    host.err << error.what() << '\n';
    return 2;
  } catch (const std::invalid_argument& error) {
    host.err << "phasebox: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    host.err << "phasebox: out of memory; use fewer particles or lanes\n";
    return 1;
  } catch (const std::exception& error) {
    host.err << "phasebox: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace phasebox::cli
