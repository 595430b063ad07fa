#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "diagnose/examiner.hpp"
#include "diagnose/table_lane.hpp"
#include "expr/expression.hpp"
#include "scene/mystery.hpp"
#include "scene/words.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::cli {

std::vector<Command> all_commands() {
  return {
      simulate_command(), sweep_command(), converge_command(), stability_command(),
      diagnose_command(), plot_command(),  table_command(),    picture_command(),
      animate_command(),  shot_command(),  check_command(),    save_command(),
      link_command(),     page_command(),  methods_command(),  scenes_command(),
  };
}

Option until_option() { return {"--until", "T", "The time to run to", true}; }
Option columns_option() { return {"--columns", "t,x,v", "What each column of the table is; - skips one"}; }
Option reveal_option() {
  return {.name = "--reveal",
          .help = "Name the mystery lanes' methods; --reveal=WORD if they have a word",
          .takes_word = true};
}
Option json_option() { return {"--json", "", "Print JSON in place of the table"}; }

void refuse(std::string_view option, const std::string& message) {
  throw std::invalid_argument(fmt::format("{}: {}", option, message));
}

double to_number(std::string_view option, const std::string& text) {
  if (const auto number = base::parse_number(text)) return *number;
  std::string reason = "write it as in 0.01, 1e-3 or 1/60";
  try {
    const double value = expr::Expression(text, [](std::string_view) { return nullptr; })();
    if (std::isfinite(value)) return value;
  } catch (const expr::Error& error) {
    reason += fmt::format(" ({})", error.what());
  }
  refuse(option, base::in_quotes(text) + " is not a finite number; " + reason);
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  const auto found = given.find(option);
  return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view option) const {
  return has(option) ? std::optional(all(option).back()) : std::nullopt;
}

std::optional<double> Arguments::number(std::string_view option) const {
  return has(option) ? std::optional(to_number(option, *text(option))) : std::nullopt;
}

std::optional<double> Arguments::positive(std::string_view option) const {
  const auto value = number(option);
  if (value && *value <= 0) refuse(option, fmt::format("it must be greater than 0, not {}", *value));
  return value;
}

std::optional<int> Arguments::integer(std::string_view option, int least, int most) const {
  const auto value = number(option);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value) || *value < least || *value > most) {
    refuse(option, fmt::format("it must be a whole number from {} to {}, not {}", least, most, *value));
  }
  return static_cast<int>(*value);
}

std::optional<std::size_t> Arguments::choice(std::string_view option,
                                             std::span<const std::string_view> words) const {
  const auto word = text(option);
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(words, base::lowercase(base::plain_text(*word)));
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  const std::vector<std::string> offered(words.begin(), words.end());
  refuse(option, "it cannot be " + base::in_quotes(*word) + "; choose from " + base::join(offered));
}

std::optional<std::array<int, 2>> Arguments::size(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  constexpr int least = 64;
  constexpr int most = 8192;
  const std::string typed = base::lowercase(*text(option));
  const std::size_t cross = typed.find('x');
  const auto side = [&](const std::string& digits) {
    const double pixels = cross == std::string::npos ? 0 : base::parse_number(digits).value_or(0);
    if (pixels != std::floor(pixels) || pixels < least || pixels > most) {
      refuse(option, fmt::format("write a width and a height from {} to {}, as in 1600x900, not {}", least,
                                 most, base::in_quotes(typed)));
    }
    return static_cast<int>(pixels);
  };
  return std::array{side(typed.substr(0, cross)), side(typed.substr(cross + 1))};
}

std::optional<std::string> Arguments::output(std::string_view option) const {
  auto path = text(option);
  if (path && path->empty()) refuse(option, "the file's name is empty");
  std::error_code ignored;
  if (path && std::filesystem::equivalent(base::to_path(*path), base::to_path(scene), ignored)) {
    refuse(option, "this would write over the scene itself; choose another name");
  }
  if (path &&
      std::filesystem::equivalent(base::to_path(*path), base::to_path(text("--data").value_or("")), ignored))
    refuse(option, "this would write over the table of --data; choose another name");
  return path;
}

const sim::Setup& Arguments::opened() const {
  const sim::Overrides changes = overrides();
  if (!opened_) opened_ = sim::make_setup(sim::open_scene(scene), changes);
  return *opened_;
}

double Arguments::start() const {
  if (!start_) start_ = sim::scene_of(opened()).start;
  return *start_;
}

double Arguments::until() const {
  const std::optional<double> time = number("--until");
  if (time && *time < start())
    refuse("--until", fmt::format("it must be {} or more, not {}", start(), *time));
  return time.value_or(start());
}

double Arguments::later_until() const {
  if (until() == start())
    refuse("--until", fmt::format("it must be greater than {} to measure an error", start()));
  return until();
}

sim::Overrides Arguments::overrides() const {
  sim::Overrides overrides{
      .methods = all("--method"), .dt = positive("--dt"), .tolerance = positive("--tolerance")};
  constexpr std::array<std::string_view, 2> on_off{"on", "off"};
  if (const auto index = choice("--cautions", on_off)) overrides.cautions = *index == 0;
  if (const auto index = choice("--constraints", scene::constraint_mode_words))
    overrides.constraints = static_cast<scene::ConstraintMode>(*index);
  if (const auto index = choice("--contacts", scene::contact_mode_words)) {
    overrides.contacts = static_cast<scene::ContactMode>(*index);
  }
  for (const std::string& setting : all("--set")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      refuse("--set", "write PARAMETER=VALUE, as in k=40, not " + base::in_quotes(setting));
    }
    overrides.parameters[base::plain_text(setting.substr(0, equals))] =
        to_number("--set", setting.substr(equals + 1));
  }
  return overrides;
}

std::optional<std::string> Arguments::revealing_word(const std::vector<scene::Lane>& lanes) const {
  const std::optional<std::string> word = text("--reveal");
  const auto opens = [&](scene::Lane lane) {
    return lane.lock != 0 && scene::reveal(lane, word.value_or(""));
  };
  if (word && std::ranges::any_of(lanes, &scene::Lane::lock) && std::ranges::none_of(lanes, opens))
    refuse("--reveal", "give the word that was chosen when the method was hidden, as in --reveal=WORD");
  return word;
}

sim::Setup Arguments::revealed(sim::Setup setup) const {
  if (const auto word = revealing_word(setup.lanes)) {
    for (scene::Lane& lane : setup.lanes) scene::reveal(lane, *word);
  }
  return setup;
}

sim::Setup Arguments::for_output(sim::Setup setup) const {
  setup = revealed(std::move(setup));
  for (std::size_t i = 0; i < setup.lanes.size(); ++i) {
    if (setup.lanes[i].mystery) setup.lanes[i].label = sim::label_at(setup.lanes[i], i);
  }
  return setup;
}

std::vector<std::string> Arguments::columns() const {
  std::vector<std::string> columns;
  std::istringstream names(text("--columns").value_or(""));
  for (std::string name; std::getline(names, name, ',');) columns.push_back(base::plain_text(name));
  return columns;
}

sim::Setup Arguments::setup_to_edit() const {
  sim::Setup setup = revealed(opened());
  const std::optional<std::string> table = text("--data");
  if (!table) return setup;
  const diagnose::Verdict verdict =
      diagnose::Examiner(setup, {.columns = columns(), .for_show = true}).examine_file(*table);
  if (!verdict.track) refuse("--data", base::printable(*table) + ": " + verdict.message);
  setup.lanes.push_back(diagnose::lane_of(verdict, *table, columns()));
  return setup;
}

}  // namespace phasebox::cli
