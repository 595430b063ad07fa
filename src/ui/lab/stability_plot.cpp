// Keeps the selected lane's stability worked out: for the plot, the mark on the dt slider and the method's
// card. The spectrum, the region, the limit and the verdict each change for other reasons, and only what
// changed is found again.

#include "analysis/charts.hpp"
#include "analysis/stability.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lab/worker.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {
namespace {

/// A scene with a larger Jacobian is analysed only while its plot is shown.
constexpr double most_blocks_unasked = 50'000;

/// Few enough for the dots to follow a slider.
constexpr std::size_t most_exact_coordinates = 100;

struct Question {
  std::shared_ptr<const scene::Scene> scene;
  std::shared_ptr<const integrators::Method> method;
  scene::Lane settings;
  bool with_region = false;

  bool operator==(const Question&) const = default;

  bool same_method(const Question& other) const {
    if (!method || !other.method || settings.corrections != other.settings.corrections) return false;
    return method == other.method ||
           (method->id == other.method->id && integrators::find_builtin(method->id));
  }
};

struct Answer {
  Question question;
  std::shared_ptr<const analysis::Spectrum> spectrum;
  std::shared_ptr<const analysis::StabilityRegion> region;
  analysis::Verdict verdict;
};

Answer answer_to(const Question& question, const Answer& last, const analysis::Progress& progress) {
  const bool same_scene = question.scene == last.question.scene;
  const bool same_method = question.same_method(last.question);
  const integrators::Method& method = *question.method;
  Answer answer{question, last.spectrum, same_method ? last.region : nullptr};
  if (!same_scene) {
    answer.spectrum = std::make_shared<const analysis::Spectrum>(
        analysis::starting_spectrum(*question.scene, progress, most_exact_coordinates));
  }
  answer.verdict = analysis::verdict_of(method, question.settings, *answer.spectrum, progress);
  answer.verdict.max_dt =
      same_scene && same_method
          ? last.verdict.max_dt
          : analysis::largest_stable_step(method, question.settings, *answer.spectrum, progress);
  if (question.with_region && !answer.region) {
    answer.region = std::make_shared<const analysis::StabilityRegion>(
        analysis::stability_region(method, question.settings.corrections, progress));
  }
  return answer;
}

class StabilityPlot {
 public:
  StabilityPlot(Run& run, Viewer& viewer, StabilityReport& stability)
      : run_(run), viewer_(viewer), stability_(stability), worker_(run.wake) {}

  bool busy() const { return worker_.busy(); }

  void update() {
    worker_.collect();
    const Question wanted = question();
    if (loads_ != run_.loads() || !worker_.failure().empty()) answer_ = {};
    // A job is left to finish while a slider moves, or a slow one would never show anything.
    const bool overtaken = loads_ != run_.loads() || wanted.settings.method != asked_.settings.method;
    const bool affordable =
        wanted.with_region || analysis::jacobian_blocks(*wanted.scene) <= most_blocks_unasked;
    loads_ = run_.loads();
    if (overtaken) {
      worker_.cancel();
      asked_ = {};
    }
    if (wanted != asked_ && affordable && !worker_.busy()) {
      asked_ = wanted;
      worker_.start([this, wanted, last = answer_](const analysis::Progress& progress) -> Worker::Delivery {
        return [this, answer = answer_to(wanted, last, progress)] { answer_ = answer; };
      });
    }

    const bool known = about_this_lane() && (affordable || answer_.question.scene == wanted.scene);
    stability_.largest_step = known ? answer_.verdict.max_dt : std::nullopt;
    stability_.remark = known ? analysis::verdict_sentence(answer_.verdict) : "";
  }

  output::Chart chart() const {
    if (!about_this_lane() || !answer_.region) {
      return {.caption = worker_.busy() || worker_.failure().empty() ? "Finding the eigenvalues…"
                                                                     : "No plot: " + worker_.failure() + "."};
    }
    output::Chart chart = analysis::stability_chart(*answer_.region, answer_.verdict, step_size(),
                                                    lane_series(run_.lane().style, theme().dark).color);
    chart.title += " of " + lane_name(run_.frame(), run_.selected_lane);
    return chart;
  }

 private:
  bool about_this_lane() const {
    return answer_.spectrum && answer_.question.settings.method == run_.lane().settings.method;
  }

  /// An adaptive method is judged by the step it has just taken.
  double step_size() const {
    const sim::LaneFrame& lane = run_.lane();
    const std::vector<sim::Sample>& samples = lane.trace.samples;
    return lane.method->adaptive() && !samples.empty() && samples.back().h > 0 ? samples.back().h
                                                                               : lane.settings.dt;
  }

  Question question() const {
    const sim::LaneFrame& lane = run_.lane();
    return {run_.frame().scene,
            lane.method,
            {.method = lane.settings.method, .dt = step_size(), .corrections = lane.settings.corrections},
            viewer_.plot_shown("stability")};
  }

  Run& run_;
  Viewer& viewer_;
  StabilityReport& stability_;
  std::uint64_t loads_ = 0;
  Question asked_;
  Answer answer_;
  Worker worker_;
};

}  // namespace

void install_stability_plot(Parts& parts, Run& run, Viewer& viewer, StabilityReport& stability) {
  StabilityPlot& plot = parts.keep<StabilityPlot>(run, viewer, stability);
  parts.each_frame.emplace_back([&plot] { plot.update(); });
  parts.busy.emplace_back([&plot] { return plot.busy(); });
  parts.plots.push_back(study_tab("stability", run, viewer, [&plot] { return plot.chart(); }));
}

}  // namespace phasebox::ui
