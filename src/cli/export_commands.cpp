// The commands that make something to hand in: a plot, a table, a picture or an animation.

#include <algorithm>
#include <chrono>
#include <ostream>
#include <stdexcept>

#include "analysis/tables.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "output/chart_files.hpp"
#include "output/film.hpp"
#include "plots/axes.hpp"
#include "plots/framing.hpp"
#include "plots/plot.hpp"
#include "plots/provenance.hpp"
#include "scene/particles.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::cli {
namespace {

using Words = std::vector<std::string_view>;

Option theme_option(const char* by_default) {
  return {"--theme", "light|dark", std::string("The background (default: ") + by_default + ")"};
}

Option size_option(const char* by_default) {
  return {"--size", "WxH", std::string("In pixels (default: ") + by_default + ")"};
}

bool is_dark(const Arguments& arguments, bool by_default) {
  return arguments.choice("--theme", Words{"light", "dark"}).value_or(by_default ? 1 : 0) == 1;
}

/// The name is checked before the run, which may be long.
std::string output_path(const Arguments& arguments, const std::vector<std::string>& extensions) {
  std::string path = *arguments.output("--out");
  const std::string lower = base::lowercase(path);
  if (std::none_of(extensions.begin(), extensions.end(),
                   [&](const auto& end) { return lower.ends_with(end); })) {
    refuse("--out", "the name must end with " + base::join(extensions, " or "));
  }
  return path;
}

sim::Watch watch_for(const scene::View& view) {
  return {.reference = view.reference, .arrows = view.velocities || view.forces};
}

void advance(sim::Sandbox& sandbox, double until, const analysis::Progress& progress) {
  using namespace std::chrono_literals;
  while (!sandbox.advance(until, std::chrono::steady_clock::now() + 100ms)) {
    progress.report(sandbox.clock(), sandbox.start(), until);
  }
}

sim::Frame frame_at(const sim::Setup& setup, const sim::Watch& watch, double until, Host& host) {
  ProgressLine line(host, "Running");
  sim::Sandbox sandbox(setup, {.until = until});
  sandbox.watch(watch);
  advance(sandbox, until, line.progress());
  return sandbox.frame();
}

analysis::Convergence convergence_of(const sim::Setup& setup, const Arguments& arguments, Host& host) {
  ProgressLine line(host, "Measuring");
  return analysis::study_convergence(
      sim::CompiledSetup(setup).models, setup.lanes,
      {arguments.later_until(), arguments.integer("--levels", 2, 20).value_or(5)}, line.progress());
}

plots::Plot plot_named(const scene::Scene& scene, const std::string& name) {
  const auto can_be_saved = [](const plots::Plot& each) { return each.draw || each.study; };
  if (auto found = plots::find_plot(scene, name); found && can_be_saved(*found)) return std::move(*found);
  std::vector<std::string> known;
  for (const plots::Plot& each : plots::builtin_plots()) {
    if (can_be_saved(each)) known.push_back(each.name);
  }
  for (const scene::Plot& own : scene.plots) {
    if (std::ranges::count(known, own.name) == 0) known.push_back(own.name);
  }
  refuse("--plot", "unknown plot " + base::in_quotes(name) + "; choose from " + base::join(known));
}

output::Chart chart_for(const std::string& name, const Arguments& arguments, Host& host) {
  const sim::Setup setup = arguments.setup();
  const scene::Scene& scene = setup.document.scene();
  const plots::Plot asked = plot_named(scene, name);
  const int lane = arguments.integer("--lane", 1, static_cast<int>(setup.lanes.size())).value_or(1);
  const plots::Options options{is_dark(arguments, false), static_cast<std::size_t>(lane - 1)};

  if (!asked.is_sweep && !arguments.has("--until")) throw std::invalid_argument("plot needs --until T");
  if (asked.study) {
    const double until = asked.needs_duration ? arguments.later_until() : arguments.until();
    const sim::Frame start = sim::Sandbox(setup).frame();
    ProgressLine line(host, "Measuring");
    const int levels = arguments.integer("--levels", 2, 20).value_or(5);
    const output::Chart chart = asked.study({start, options, until, levels, line.progress()});
    return plots::with_provenance(
        plots::with_axes(chart, plots::axes_of(*start.scene, start.scene->view, name)), start);
  }

  sim::Watch watch{.reference = asked.needs_reference || scene.view.reference};
  if (const auto focus = arguments.text("--particle")) {
    watch.focus = scene::find_particle(scene, *focus);
    if (!watch.focus) refuse("--particle", "the scene has no particle " + base::in_quotes(*focus));
  }
  const sim::Frame frame = frame_at(setup, watch, arguments.until(), host);
  const output::Chart chart = plots::chart_of(asked, frame, options);
  if (chart.series.empty() && chart.regions.empty())
    refuse("--plot", "this scene has nothing for " + base::in_quotes(name) + " to show");
  return plots::with_provenance(chart, frame);
}

void plot(const Arguments& arguments, Host& host) {
  const std::string path = output_path(arguments, {".svg", ".png", ".csv"});
  const auto [width, height] = arguments.size("--size").value_or(std::array{1600, 1000});
  const output::Chart chart = chart_for(arguments.text("--plot").value_or("energy"), arguments, host);
  base::write_file(path, output::chart_file(chart, path, {width, height, is_dark(arguments, false)}));
}

void table(const Arguments& arguments, Host& host) {
  const std::string path = *arguments.output("--out");
  const Words tables{"energy", "ledger", "error", "convergence"};
  const std::size_t which = arguments.choice("--table", tables).value_or(0);
  const auto of_run = [&] {
    const sim::Frame frame =
        frame_at(arguments.setup(), {.reference = tables[which] == "error"}, arguments.until(), host);
    return run_csv(frame, static_cast<analysis::RunTable>(which));
  };
  const std::string csv = tables[which] == "convergence"
                              ? convergence_csv(convergence_of(arguments.setup(), arguments, host))
                              : of_run();
  if (path != "-") return base::write_file(path, csv);
  host.out << csv;
}

void picture(const Arguments& arguments, Host& host) {
  const std::string path = output_path(arguments, {".png"});
  const std::array size = arguments.size("--size").value_or(std::array{1920, 1080});
  const sim::Setup setup = arguments.setup();
  scene::View view = setup.document.scene().view;
  const sim::Frame frame = frame_at(setup, watch_for(view), arguments.until(), host);
  host.with_graphics(is_dark(arguments, true), [&] {
    base::write_file(path, encode_png(host.picture(frame, view, size[0], size[1])));
  });
}

void animate(const Arguments& arguments, Host& host) {
  base::AtomicFile file(output_path(arguments, {".gif"}));
  const std::array size = arguments.size("--size").value_or(std::array{640, 360});
  const sim::Setup setup = arguments.setup();
  scene::View view = setup.document.scene().view;
  sim::Sandbox sandbox(setup);
  const double speed = arguments.positive("--speed").value_or(plots::suited_speed(sandbox.frame()));
  output::Film film({size[0], size[1], arguments.until(), speed,
                     arguments.integer("--fps", 1, 50).value_or(25), sandbox.start()});
  sandbox.watch(watch_for(view));
  ProgressLine line(host, "Filming");
  host.with_graphics(is_dark(arguments, true), [&] {
    while (!film.finished()) {
      advance(sandbox, film.next_time(), line.progress().part(0, film.share_done()));
      film.add(host.picture(sandbox.frame(), view, size[0], size[1]));
      line.show(film.share_done());
    }
  });
  file.write(film.finish());
  file.commit();
}

Option levels_option() {
  return {"--levels", "N", "How many step sizes a convergence study tries (default: 5)"};
}

}  // namespace

Command plot_command() {
  return {.name = "plot",
          .summary = "Save a plot as SVG, PNG or CSV",
          .options = {{"--until", "T", "The time to run to; a plot with `over` has its own"},
                      {"--out", "FILE", "Where to save it; ends with .svg, .png or .csv", true},
                      {"--plot", "NAME", "A built-in plot or one of the scene's (default: energy)"},
                      {"--lane", "N", "Whose ledger or stability is shown (default: 1)"},
                      {"--particle", "NAME", "Whose position, phase or acceleration is shown"},
                      levels_option(),
                      size_option("1600x1000"),
                      theme_option("light")},
          .run = plot,
          .shows_data = true};
}

Command table_command() {
  return {.name = "table",
          .summary = "Save the energy, the ledger, the error or the convergence as CSV",
          .options = {until_option(),
                      {"--out", "FILE.csv", "Where to save it; - is standard output", true},
                      {"--table", "NAME", "energy (the default), ledger, error or convergence"},
                      levels_option()},
          .run = table,
          .shows_data = true};
}

Command picture_command() {
  return {.name = "picture",
          .summary = "Save a picture of the scene alone at time T",
          .options = {until_option(),
                      {"--out", "FILE.png", "Where to save it", true},
                      size_option("1920x1080"),
                      theme_option("dark")},
          .run = picture,
          .shows_data = true};
}

Command animate_command() {
  return {.name = "animate",
          .summary = "Save the run as an animated GIF",
          .options = {until_option(),
                      {"--out", "FILE.gif", "Where to save it", true},
                      {"--speed", "S", "The scene's seconds to one of the viewer's (default: the scene's)"},
                      {"--fps", "N", "Frames a second (default: 25)"},
                      size_option("640x360"),
                      theme_option("dark")},
          .run = animate,
          .shows_data = true};
}

}  // namespace phasebox::cli
