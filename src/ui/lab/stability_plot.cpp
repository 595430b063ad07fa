// Keeps the selected lane's stability worked out as it moves: for the plot, the mark on the step's slider and
// the method's card.

#include <chrono>

#include "analysis/charts.hpp"
#include "analysis/stability.hpp"
#include "plots/cards.hpp"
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

using SteadyClock = std::chrono::steady_clock;

struct Question {
  std::shared_ptr<const physics::Model> model;
  std::shared_ptr<const integrators::Method> method;
  scene::Lane settings;
  std::shared_ptr<const step::LaneState> state;  ///< Null for the scene's start.
  bool from_start = true;                        ///< Nothing has changed the lane on its way here.
  bool with_region = false;

  bool operator==(const Question&) const = default;

  bool same_run(const Question& other) const { return model == other.model && settings == other.settings; }

  bool same_method(const Question& other) const {
    if (!method || !other.method || settings.corrections != other.settings.corrections) return false;
    return method == other.method ||
           (method->id == other.method->id && integrators::find_builtin(method->id));
  }
};

struct Answer {
  Question question;
  analysis::StabilityWatch watch{most_exact_coordinates};
  std::shared_ptr<const analysis::StabilityRegion> region;
  analysis::Verdict verdict;
  SteadyClock::time_point rest_until;  ///< A running lane is not looked at again before this.
};

Answer answer_to(const Question& question, const Answer& last, const analysis::Progress& progress) {
  const SteadyClock::time_point began = SteadyClock::now();
  const integrators::Method& method = *question.method;
  Answer answer{.question = question, .region = question.same_method(last.question) ? last.region : nullptr};
  if (question.same_run(last.question)) answer.watch = last.watch;

  analysis::require_affordable(question.model->scene());
  step::Lane scout(question.model, question.settings, method);
  const step::LaneState now = question.state ? *question.state : scout.state();
  answer.watch.follow(scout, now, question.from_start, progress);
  answer.verdict = analysis::verdict_of(method, question.settings, answer.watch, progress);
  // The lanes need the processor more: this takes a quarter of one at most, and less while its plot is
  // hidden.
  answer.rest_until = began + (SteadyClock::now() - began) * (question.with_region ? 4 : 20);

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
        wanted.with_region || analysis::jacobian_blocks(wanted.model->scene()) <= most_blocks_unasked;
    loads_ = run_.loads();
    if (overtaken) {
      worker_.cancel();
      asked_ = {};
    }
    const bool resting = run_.frame().states.empty() && wanted.same_run(asked_) &&
                         wanted.with_region == asked_.with_region && SteadyClock::now() < answer_.rest_until;
    if (wanted != asked_ && !wanted.settings.track && affordable && !resting && !worker_.busy()) {
      asked_ = wanted;
      worker_.start([this, wanted, last = answer_](const analysis::Progress& progress) -> Worker::Delivery {
        return [this, answer = answer_to(wanted, last, progress)] { answer_ = answer; };
      });
    }

    const bool known = about_this_lane() && (affordable || answer_.question.model == wanted.model);
    stability_.largest_step = known ? answer_.verdict.safe_dt() : std::nullopt;
    stability_.remark = known ? with_caveat(analysis::verdict_sentence(answer_.verdict), " ") : "";
  }

  output::Chart chart() const {
    if (run_.lane().settings.track) return {.caption = "A table has no stability region. Select a method."};
    if (!about_this_lane() || !answer_.region) {
      return {.caption = worker_.busy() || worker_.failure().empty() ? "Finding the eigenvalues…"
                                                                     : "No plot: " + worker_.failure() + "."};
    }
    output::Chart chart = analysis::stability_chart(*answer_.region, answer_.verdict,
                                                    lane_series(run_.lane().style, theme().dark).color);
    chart.caption = with_caveat(chart.caption, ". ");
    chart.title += " of " + lane_name(run_.frame(), run_.selected_lane);
    return chart;
  }

 private:
  /// A verdict that finds no fault with a lane that blew up must say what it leaves out.
  std::string with_caveat(const std::string& verdict, const char* separator) const {
    const auto grows = [](double growth) { return growth > 1 + analysis::growth_margin; };
    const bool blamed =
        grows(answer_.verdict.growth) || (answer_.verdict.worst && grows(answer_.verdict.worst->growth));
    if (verdict.empty() || (blamed && answer_.verdict.max_dt)) return verdict;
    const std::string caveat = plots::stability_caveat(run_.frame(), run_.selected_lane);
    return caveat.empty() ? verdict : verdict + separator + caveat;
  }

  bool about_this_lane() const {
    return !run_.lane().settings.track && answer_.question.model &&
           answer_.question.settings.method == run_.lane().settings.method;
  }

  Question question() const {
    const sim::Frame& frame = run_.frame();
    const sim::LaneFrame& lane = run_.lane();
    Question question{lane.model, lane.method,         lane.settings,
                      lane.state, frame.marks.empty(), viewer_.plot_shown("stability")};
    // A large lane's state comes only while the clock stands still.
    if (!question.state && question.same_run(asked_)) question.state = asked_.state;
    const bool stale = !lane.state && (!question.state || question.state->t != lane.t);
    if (stale && question.with_region && run_.selected_lane < frame.states.size())
      question.state = std::make_shared<const step::LaneState>(frame.states[run_.selected_lane]);
    return question;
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
