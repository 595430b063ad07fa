#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <ostream>
#include <ranges>

#include "base/number.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/progress_line.hpp"
#include "cli/results.hpp"
#include "cli/text_table.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/sandbox.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::cli {
namespace {

using Clock = std::chrono::steady_clock;

struct Result {
  step::Lane* lane;
  std::string label;
  double seconds = 0;
  std::vector<step::Event> events;
};

/// A row for each step or, with --every, for each multiple of some time.
class RowWriter {
 public:
  RowWriter(CsvOutput& csv, const Arguments& arguments, const sim::Setup& setup)
      : csv_(csv), every_(arguments.positive("--every")) {
    if (!every_) return;
    if (!csv.wanted()) refuse("--every", "it spaces the rows of --csv, so give that too");
    scouts_.emplace(setup, sim::SandboxOptions{.record = false});
    constexpr double most_rows = 1e9;
    if (std::max(std::abs(arguments.until()), std::abs(scouts_->start())) / *every_ > most_rows)
      refuse("--every", "that is over a billion rows");
  }

  /// Call at a lane's start, and after each of its steps.
  void write(std::size_t index, const std::string& label, step::Lane& lane) {
    if (!every_) return csv_.write(sim::trajectory_row(label, lane));
    if (lane.state().counts.steps == 0) next_ = std::ceil(lane.state().t / *every_ - 1e-9);
    for (; lane.reached(next_time()); ++next_) {
      // Inside a step, the curve is that of the method's own shorter steps from the same start.
      const bool is_inside = lane.state().counts.steps > 0 && lane.state().t != next_time();
      step::Lane& scout = scouts_->lane(index);
      if (is_inside) scout.restore(before_);
      if (is_inside) scout.run_until(next_time());
      csv_.write(sim::trajectory_row(label, is_inside ? scout : lane));
    }
    before_ = lane.state();
  }

  bool wanted() const { return csv_.wanted(); }

 private:
  /// To 15 digits, so that three times 0.1 is 0.3.
  double next_time() const {
    return base::parse_number(fmt::format("{:.15g}", next_ * every_.value())).value();
  }

  CsvOutput& csv_;
  std::optional<double> every_;
  std::optional<sim::Sandbox> scouts_;
  step::LaneState before_;
  double next_ = 0;  ///< The multiple that is to be written next.
};

Result run_lane(step::Lane& lane, std::size_t index, double until, RowWriter& rows,
                const analysis::Progress& progress) {
  Result result{&lane, sim::label_of(lane.settings())};
  if (rows.wanted()) rows.write(index, result.label, lane);
  const Clock::time_point start = Clock::now();
  Clock::duration writing{};
  while (lane.step(until)) {
    progress.report(lane.state().t, lane.model().scene().start, until);
    if (!rows.wanted()) continue;
    const Clock::time_point paused = Clock::now();
    rows.write(index, result.label, lane);
    writing += Clock::now() - paused;
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - start - writing).count();
  result.events = lane.take_events();
  return result;
}

Json energy_json(const step::Energy& energy) {
  return Json::object({{"initial", energy.initial},
                       {"final", energy.total},
                       {"kinetic", energy.kinetic},
                       {"potential", energy.potential},
                       {"dissipated", energy.dissipated},
                       {"work", energy.work},
                       {"error", energy.error()}});
}

Json particles_json(step::Lane& lane) {
  return Json::array(std::views::iota(std::size_t{0}, lane.model().size()), [&](std::size_t i) {
    return Json::object({{"name", scene::particle_name(lane.model().scene(), i)},
                         {"position", lane.position(i)},
                         {"velocity", lane.velocity(i)}});
  });
}

Json variables_json(const step::Lane& lane) {
  const std::vector<scene::Slot> variables = scene::slots_of(lane.model().scene());
  Json::Members members;
  for (std::size_t i = 0; i < variables.size(); ++i)
    members.emplace_back(variables[i].name, lane.state().variables[i]);
  return Json::object(members);
}

Json event_json(const step::Event& event) {
  return Json::object(
      {{"t", event.t}, {"kind", word_for(event.kind)}, {"name", event.name}, {"value", event.value}});
}

Json lane_json(const Result& result, bool brief) {
  step::Lane& lane = *result.lane;
  const step::LaneState& state = lane.state();
  Json::Members members{{"method", sim::method_of(lane.settings())},
                        {"label", result.label},
                        {"dt", lane.settings().dt},
                        {"status", word_for(state.status)},
                        {"message", state.message},
                        {"warnings", sentences_json(warnings_of(lane))},
                        {"t", state.t},
                        {"steps", state.counts.steps},
                        {"rejected", state.counts.rejected},
                        {"evaluations", state.counts.evaluations},
                        {"seconds", result.seconds},
                        {"energy", energy_json(lane.energy())}};
  members.emplace_back("constraint_error", lane.constraint_error().value_or(0));
  if (!brief) members.emplace_back("particles", particles_json(lane));
  members.emplace_back("variables", variables_json(lane));
  if (!brief) members.emplace_back("events", Json::array(result.events, event_json));
  return Json::object(members);
}

void print_summary(std::ostream& out, const std::vector<Result>& results) {
  TextTable table(
      {"lane", "dt", "status", "t", "steps", "rejected", "evaluations", "energy", "energy error"});
  for (const Result& result : results) {
    const step::LaneState& state = result.lane->state();
    const step::Energy energy = result.lane->energy();
    table.add({result.label, cell(result.lane->settings().dt), std::string(word_for(state.status)),
               cell(state.t), std::to_string(state.counts.steps), std::to_string(state.counts.rejected),
               std::to_string(state.counts.evaluations), cell(energy.total), cell(energy.error(), 3)});
  }
  table.print(out);
  for (const Result& result : results) {
    const std::string& message = result.lane->state().message;
    if (!message.empty()) out << base::printable(result.label + ": " + message) << '\n';
  }
}

constexpr std::size_t most_rows = 8;  ///< Of one lane, in a table for people.

void print_particles(std::ostream& out, const std::vector<Result>& results) {
  const physics::Model& model = results.front().lane->model();
  if (model.size() == 0) return;
  TextTable table({"lane", "particle", "x", "y", "z", "vx", "vy", "vz"});
  for (const Result& result : results) {
    for (std::size_t i = 0; i < std::min(model.size(), most_rows); ++i) {
      const Vec3 x = result.lane->position(i);
      const Vec3 v = result.lane->velocity(i);
      table.add({result.label, scene::particle_name(model.scene(), i), cell(x.x), cell(x.y), cell(x.z),
                 cell(v.x), cell(v.y), cell(v.z)});
    }
  }
  table.print(out << '\n');
  if (model.size() > most_rows)
    out << fmt::format("The first {} of {} particles; --json gives all.\n", most_rows, model.size());
}

void print_variables(std::ostream& out, const std::vector<Result>& results) {
  const std::vector<scene::Slot> variables = scene::slots_of(results.front().lane->model().scene());
  TextTable table({"lane", "variable", "value"});
  for (const Result& result : results) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
      table.add({result.label, variables[i].name, cell(result.lane->state().variables[i])});
    }
  }
  if (!variables.empty()) table.print(out << '\n');
}

void print_events(std::ostream& out, const std::vector<Result>& results) {
  TextTable table({"lane", "t", "event", "name", "value"});
  std::size_t most = 0;
  for (const Result& result : results) {
    most = std::max(most, result.events.size());
    for (const step::Event& event :
         std::span(result.events).first(std::min(result.events.size(), most_rows))) {
      table.add({result.label, cell(event.t, 8), std::string(word_for(event.kind)), event.name,
                 cell(event.value, 3)});
    }
  }
  if (most > 0) table.print(out << '\n');
  if (most > most_rows) out << fmt::format("Each lane's first {} events; --json gives more.\n", most_rows);
}

sim::Setup setup_with_reversal(const Arguments& arguments) {
  sim::Setup setup = arguments.setup();
  setup.reverse_at = arguments.number("--reverse-at");
  if (!setup.reverse_at) return setup;
  if (const auto reason = scene::why_not_reversible(setup.document.scene())) refuse("--reverse-at", *reason);
  const double start = sim::scene_of(setup).start;
  if (*setup.reverse_at < start || *setup.reverse_at > arguments.until())
    refuse("--reverse-at", fmt::format("it must be from {} to --until, which is {}, not {}", start,
                                       arguments.until(), *setup.reverse_at));
  return setup;
}

void simulate(const Arguments& arguments, Host& host) {
  const double until = arguments.until();
  const sim::Setup setup = setup_with_reversal(arguments);
  sim::Sandbox sandbox(setup, {.record = false});
  CsvOutput csv(arguments, host);
  RowWriter rows(csv, arguments, setup);
  if (csv.wanted()) csv.write(sim::trajectory_header(sandbox.lane(0).model().scene()));
  std::vector<Result> results;
  {
    ProgressLine line(host, "simulate");
    for (std::size_t i = 0; i < sandbox.lane_count(); ++i) {
      results.push_back(
          run_lane(sandbox.lane(i), i, until, rows, line.progress().nth(i, sandbox.lane_count())));
    }
  }
  csv.finish();
  for (const Result& result : results) warn(host, result.lane->settings(), warnings_of(*result.lane));
  if (csv.is_standard_output()) return;

  const bool brief = arguments.has("--brief");
  if (arguments.has("--json")) {
    const Json lanes = Json::array(results, [&](const Result& result) { return lane_json(result, brief); });
    host.out << Json::object({{"lanes", lanes}}).text() << '\n';
    return;
  }
  print_summary(host.out, results);
  if (!brief) print_particles(host.out, results);
  print_variables(host.out, results);
  if (!brief) print_events(host.out, results);
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .summary = "Run every lane to time T, with no display",
          .options = {until_option(),
                      {"--reverse-at", "T", "Land on this time, and turn every velocity round"},
                      csv_option("Write every step"),
                      {"--every", "DT", "Write rows at the multiples of DT only"},
                      json_option(),
                      {"--brief", "", "Leave out the particles and the events"}},
          .run = simulate};
}

}  // namespace phasebox::cli
