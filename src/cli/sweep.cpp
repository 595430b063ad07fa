#include "analysis/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ostream>
#include <unordered_set>

#include "analysis/reference.hpp"
#include "base/csv.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/progress_line.hpp"
#include "cli/results.hpp"
#include "cli/text_table.hpp"
#include "elements/registry.hpp"
#include "scene/limits.hpp"
#include "scene/variables.hpp"
#include "sim/reference.hpp"
#include "sim/sandbox.hpp"
#include "sim/sliders.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::cli {
namespace {

constexpr std::size_t most_particles = 100;  ///< Whose final state gets columns.

/// One lane at one value.
struct Row {
  std::string lane;
  step::Status status;
  std::vector<std::pair<std::string, double>> numbers;
  std::size_t summary = 0;  ///< How many of the numbers come before the final state.
};

std::vector<double> values_of(const Arguments& arguments) {
  const double from = *arguments.number("--from");
  const double to = *arguments.number("--to");
  const int count = arguments.integer("--count", 2, scene::limits::runs).value_or(10);
  const bool logarithmic = arguments.has("--log");
  if (logarithmic && (from <= 0 || to <= 0)) refuse("--log", "--from and --to must both be greater than 0");
  return analysis::spaced_values(from, to, count, logarithmic);
}

scene::Slider swept_slider(const Arguments& arguments, const scene::Scene& scene) {
  const std::string name = base::plain_text(*arguments.text("--over"));
  const std::optional<scene::Slider> slider = find_slider(scene, name);
  if (!slider)
    refuse("--over", "the scene has no parameter " + base::in_quotes(name) +
                         base::suggestion(name, slider_names(scene)));
  for (const char* end : {"--from", "--to"}) {
    if (slider->of != scene::Slider::Of::parameter) arguments.positive(end);
  }
  return *slider;
}

/// The references that the lanes of one scene need: with cautions or without, and for each set of parameters.
class References {
 public:
  References(sim::Setup setup, double until) : setup_(std::move(setup)), until_(until) {}

  /// NaN if the lane or the reference stopped early. Any threads may ask at once.
  double error_of(const step::Lane& lane, const analysis::Progress& progress) {
    if (lane.state().status != step::Status::ok) return NAN;
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = states_.try_emplace({lane.settings().cautions, lane.settings().parameters});
    try {
      if (is_new) {
        const auto model = elements::make_model(sim::scene_of(setup_, lane.settings()));
        scene::Lane rigid = lane.settings();
        rigid.constraints = scene::ConstraintMode::project;
        entry->second = analysis::reference_at(model, rigid, until_, progress);
      }
    } catch (const std::runtime_error&) {
      return NAN;
    }
    return entry->second ? entry->second->norm(lane.state().u, entry->second->u) : NAN;
  }

 private:
  sim::Setup setup_;
  double until_;
  std::mutex mutex_;
  std::map<std::pair<bool, scene::ParameterValues>, std::optional<analysis::Truth>> states_;
};

Row row_for(step::Lane& lane, const scene::Slider& slider, double value, std::optional<double> error) {
  const step::LaneState& state = lane.state();
  const step::Energy energy = lane.energy();
  Row row{sim::label_of(lane.settings()), state.status};
  std::unordered_set<std::string> taken{"lane", "status"};
  const auto add = [&](std::string name, auto number) {
    // A parameter or a variable may be called "energy" too.
    while (!taken.insert(name).second) name += '_';
    row.numbers.emplace_back(std::move(name), static_cast<double>(number));
  };
  // A lane that has its own value of the parameter keeps it.
  const auto own = lane.settings().parameters.find(slider.track.name);
  add(slider.track.name, own != lane.settings().parameters.end() ? own->second : value);
  if (slider.of != scene::Slider::Of::step) add("dt", lane.settings().dt);
  add("t", state.t);
  add("steps", state.counts.steps);
  add("rejected", state.counts.rejected);
  add("evaluations", state.counts.evaluations);
  add("events", state.counts.events);
  add("energy", energy.total);
  add("energy_error", energy.error());
  if (error) add("error", *error);
  row.summary = row.numbers.size();

  const scene::Scene& scene = lane.model().scene();
  const std::vector<scene::Slot> slots = scene::slots_of(scene);
  for (std::size_t i = 0; i < slots.size(); ++i) add(slots[i].name, state.variables[i]);
  for (std::size_t i = 0; i < std::min(scene.particles.size(), most_particles); ++i) {
    for (int k = 0; k < 6; ++k) {
      add(scene.particles[i].name + (k < 3 ? "." : ".v") + "xyz"[k % 3],
          k < 3 ? lane.position(i)[k] : lane.velocity(i)[k - 3]);
    }
  }
  return row;
}

/// Lane by lane, each with its values in order.
std::vector<Row> run_all(const Arguments& arguments, const analysis::Progress& progress) {
  const double until = arguments.until();
  const std::vector<double> values = values_of(arguments);
  sim::Overrides overrides = arguments.overrides();
  const scene::Document document = sim::open_scene(arguments.scene);
  const scene::Slider slider = swept_slider(arguments, document.scene());
  const bool is_parameter = slider.of == scene::Slider::Of::parameter;
  std::vector<sim::Setup> setups;  // A bad value is refused before any time is spent.
  setups.reserve(values.size());
  for (const double value : values) {
    if (is_parameter) overrides.parameters[slider.track.name] = value;
    sim::set_slider(setups.emplace_back(arguments.for_output(sim::make_setup(document, overrides))), slider,
                    value);
  }

  std::vector<Row> rows(values.size() * setups[0].lanes.size());
  References for_all_steps(setups[0], until);
  analysis::run_each(values.size(), progress, [&](std::size_t v, const analysis::Progress& own) {
    References for_this_value(setups[v], until);
    References& references = is_parameter ? for_this_value : for_all_steps;
    sim::Sandbox sandbox(setups[v], {.record = false});
    for (std::size_t i = 0; i < sandbox.lane_count(); ++i) {
      const analysis::Progress part = own.nth(i, sandbox.lane_count());
      step::Lane& lane = sandbox.lane(i);
      while (lane.step(until)) part.report(lane.state().t, lane.model().scene().start, until);
      const auto error =
          arguments.has("--error") ? std::optional(references.error_of(lane, part.part(1, 1))) : std::nullopt;
      rows[i * values.size() + v] = row_for(lane, slider, values[v], error);
    }
  });
  return rows;
}

void write_csv(CsvOutput& csv, const std::vector<Row>& rows) {
  std::string text = "lane,status";
  for (const auto& [name, value] : rows[0].numbers) text += ',' + base::csv_text(name);
  for (const Row& row : rows) {
    text += fmt::format("\n{},{}", base::csv_text(row.lane), word_for(row.status));
    for (const auto& [name, value] : row.numbers) text += ',' + base::csv_number(value);
  }
  csv.write(text + '\n');
  csv.finish();
}

void print(std::ostream& out, const std::vector<Row>& rows) {
  std::vector<std::string> headings{"lane", "status"};
  for (std::size_t i = 0; i < rows[0].summary; ++i) headings.push_back(rows[0].numbers[i].first);
  TextTable table(headings);
  for (const Row& row : rows) {
    std::vector<std::string> cells{row.lane, std::string(word_for(row.status))};
    for (std::size_t i = 0; i < row.summary; ++i) cells.push_back(cell(row.numbers[i].second));
    table.add(std::move(cells));
  }
  table.print(out);
}

void sweep(const Arguments& arguments, Host& host) {
  CsvOutput csv(arguments, host);
  const std::vector<Row> rows = run_all(arguments, ProgressLine(host, "sweep").progress());
  write_csv(csv, rows);
  if (csv.is_standard_output()) return;
  if (!arguments.has("--json")) return print(host.out, rows);
  const Json table = Json::array(rows, [](const Row& row) {
    Json::Members members{{"lane", row.lane}, {"status", word_for(row.status)}};
    members.insert(members.end(), row.numbers.begin(), row.numbers.end());
    return Json::object(members);
  });
  host.out << table.text() << '\n';
}

}  // namespace

Command sweep_command() {
  return {.name = "sweep",
          .summary = "Run a scene over a range of any slider",
          .options = {until_option(),
                      {"--over", "NAME", "A parameter, dt, tolerance, threshold or a caution", true},
                      {"--from", "A", "Its first value", true},
                      {"--to", "B", "Its last value", true},
                      {"--count", "N", "How many values (default: 10)"},
                      {"--log", "", "Space them by equal ratios"},
                      {"--error", "", "Also measure the error against the reference"},
                      csv_option("Write the table, with the final state"),
                      json_option()},
          .run = sweep};
}

}  // namespace phasebox::cli
