// The sliders of the step, the parameters and the thresholds, and the switch that says what they change.

#include <algorithm>
#include <cmath>
#include <map>

#include "scene/size.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using Of = scene::Slider::Of;

bool has_tolerance(const sim::LaneFrame& lane) {
  return lane.method->adaptive() || lane.settings.corrections == scene::Lane::until_converged;
}

template <class Item>
const Item* namesake_in(const std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

class Sliders {
 public:
  Sliders(Run& run, Viewer& viewer, Notices& notices, const StabilityReport& stability)
      : run_(run), viewer_(viewer), notices_(notices), stability_(stability) {}

  void draw() {
    if (offered("dt")) draw_step();
    if (offered("tolerance")) draw_tolerance();
    draw_parameters();
    draw_thresholds();
  }

  void draw_effect() {
    heading("Sliders and edits change");
    const WithFont font(Font::small);
    const float width = std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
    if (button("the whole run", "Compute the run again from its start, over a faint copy of the old one",
               {.width = width, .on = run_.whole_run()})) {
      viewer_.view.sliders = scene::SliderEffect::whole_run;
    }
    ImGui::SameLine(0, px(4));
    if (button("from now on", "Keep the past, and go on from here with the new value",
               {.width = width, .on = !run_.whole_run()}))
      viewer_.view.sliders = scene::SliderEffect::from_now;
  }

  void draw_sharing() {
    checkbox("This lane only", alone_,
             "Let the time step's slider change the selected method, and leave the others");
    bool equal = run_.frame().setup.equal_cost;
    if (checkbox("Equal cost", equal,
                 "Scale each method's step so that all evaluate the forces equally often"))
      run_.send(sim::SetEqualCost{equal});
  }

 private:
  bool offered(std::string_view name) const {
    return !viewer_.sliders || std::ranges::find(*viewer_.sliders, name) != viewer_.sliders->end();
  }

  bool positive(const char* what, double value) {
    if (value <= 0) notices_.notify(std::string(what) + " must be greater than 0.");
    return value > 0;
  }

  double step_limit() const { return run_.withholding ? 0 : stability_.largest_step.value_or(0); }

  const scene::Scene& written() const { return run_.frame().setup.document.scene(); }

  /// The selected lane in the ghost.
  const scene::Lane* lane_before() const {
    const bool known = run_.before() && run_.before()->lanes.size() == run_.frame().lanes.size();
    return known ? &run_.before()->lanes[run_.selected_lane].settings : nullptr;
  }

  /// Around the file's steps, and wide enough for the mark of the largest stable one.
  void choose_step_range() {
    constexpr double furthest = 1e4;  // Any wider, and the knob would be too coarse to use.
    const auto [least, most] = std::ranges::minmax(run_.first_lanes(), {}, &scene::Lane::dt);
    step_range_ = {least.dt / 100, most.dt * 20};
    const double limit = step_limit();
    if (!(limit > 0) || !std::isfinite(limit)) return;
    step_range_.x = std::clamp(limit / 2, step_range_.x / furthest, step_range_.x);
    step_range_.y = std::clamp(limit * 2, step_range_.y, step_range_.y * furthest);
  }

  void draw_step() {
    if (run_.lane().settings.track)
      return note("Time step h: " + number(run_.lane().settings.dt, 6) + ", from the table");
    if (!dragging_step_) choose_step_range();
    scene::Lane settings = run_.lane().settings;
    const bool guess = run_.lane().method->adaptive() && !settings.mystery;
    std::string tip =
        guess ? "The first step that this adaptive method tries." : "How much time one step covers.";
    if (!alone_ && run_.frame().lanes.size() > 1) tip += " Every method's changes by the same factor.";
    SliderOptions options{step_range_.x, step_range_.y, true, viewer_.view.time_unit};
    if (const double limit = step_limit(); limit > 0 && std::isfinite(limit)) {
      tip += " The red mark is the largest stable step, " + number(limit) + ".";
      options.mark = limit;
    }
    options.shown = guess ? "First step h" : "Time step h";
    if (lane_before() != nullptr) options.was = lane_before()->dt;
    if (run_.selected_lane < run_.first_lanes().size())
      options.usual = run_.first_lanes()[run_.selected_lane].dt;
    const bool moved = slider("dt", settings.dt, options, tip + " Scene files call it dt.");
    dragging_step_ = ImGui::IsItemActive();
    if (!moved || !positive("The time step", settings.dt)) return;
    if (alone_) {
      run_.send(sim::ChangeLane{run_.selected_lane, settings});
    } else {
      run_.send(sim::SetStep{run_.selected_lane, settings.dt});
    }
  }

  void draw_tolerance() {
    const std::vector<sim::LaneFrame>& lanes = run_.frame().lanes;
    const auto first = std::ranges::find_if(lanes, has_tolerance);
    if (first == lanes.end()) return;
    double tolerance = (has_tolerance(run_.lane()) ? run_.lane() : *first).settings.tolerance;
    SliderOptions options{1e-12, 1e-1, true};
    if (lane_before() != nullptr) options.was = lane_before()->tolerance;
    options.usual = written().simulation.tolerance;
    if (slider("Tolerance", tolerance, options,
               "The error that an adaptive method allows itself in one step") &&
        positive("The tolerance", tolerance)) {
      run_.send(sim::SetTolerance{tolerance});
    }
  }

  void draw_parameters() {
    const Named named("Parameters");
    const char* effect =
        run_.whole_run() ? "." : ". Forces change at once, starting values at the next reset.";
    for (const scene::Parameter& parameter : run_.scene().parameters) {
      const auto follows_it = [&](const sim::LaneFrame& lane) {
        return !lane.settings.parameters.contains(parameter.name);
      };
      if (!offered(parameter.name) || std::ranges::none_of(run_.frame().lanes, follows_it)) continue;
      SliderOptions options{parameter.min, parameter.max, parameter.logarithmic};
      if (const auto* old =
              run_.before() ? namesake_in(run_.before()->scene->parameters, parameter.name) : nullptr)
        options.was = old->value;
      if (const auto* own = namesake_in(written().parameters, parameter.name)) options.usual = own->value;
      const auto reach = reaches_.find({run_.loads(), parameter.name});
      if (reach != reaches_.end()) options.max = reach->second;
      if (parameter.whole && options.min == 0) options.min = 1;
      double value = parameter.value;
      ImGui::PushID(id_of(parameter.name));
      if (slider(parameter.label.empty() ? parameter.name : parameter.label, value, options,
                 "The parameter " + parameter.name + effect)) {
        if (parameter.whole) value = std::round(value);
        if (value != parameter.value) run_.send(sim::SetParameter{parameter.name, value});
        // A typed number may be of quite another size, which the track should then suit.
        const bool typed = !ImGui::IsMouseDown(ImGuiMouseButton_Left) && ImGui::IsKeyDown(ImGuiKey_Enter);
        if (typed && options.min == 0 && value > 0 && (value < options.max / 100 || value > options.max))
          reaches_[{run_.loads(), parameter.name}] = 3 * value;
      }
      ImGui::PopID();
    }
  }

  /// Of a caution, or with none of the contacts. It reaches from far below the file's value to far above.
  void draw_threshold(const std::optional<std::string>& caution, double value, double usual,
                      std::optional<double> was) {
    const std::string shown = caution ? "Threshold: " + *caution : "Contact threshold";
    const double middle = usual > 0 ? usual : scene::threshold_for(run_.frame().scales.length) * 10;
    const SliderOptions options{.min = middle / 1e3,
                                .max = middle * 1e3,
                                .logarithmic = true,
                                .shown = shown,
                                .was = was,
                                .usual = usual,
                                .zero = caution ? "exact" : ""};
    const std::string tip = "How far past " + (caution ? "the zero of “" + *caution + "”" : "a contact") +
                            " a step may land. One that lands further is halved and tried again.";
    if (slider(caution.value_or(shown), value, options, tip) &&
        ((caution && value == 0) || positive("A threshold", value)))
      run_.send(sim::SetThreshold{caution, value});
  }

  void draw_thresholds() {
    const scene::Scene* const old = run_.before() ? run_.before()->scene.get() : nullptr;
    if (offered("threshold") && has_bearing(Of::contact_threshold, run_.frame())) {
      draw_threshold(std::nullopt, run_.scene().contacts.threshold, written().contacts.threshold,
                     old != nullptr ? std::optional(old->contacts.threshold) : std::nullopt);
    }
    if (!has_bearing(Of::caution_threshold, run_.frame())) return;
    const Named named("Thresholds");
    for (const scene::Caution& caution : run_.scene().cautions) {
      const scene::Caution* const own = namesake_in(written().cautions, caution.name);
      if (own == nullptr || !offered(caution.name)) continue;
      const scene::Caution* const earlier =
          old != nullptr ? namesake_in(old->cautions, caution.name) : nullptr;
      draw_threshold(caution.name, caution.threshold.value_or(0), own->threshold.value_or(0),
                     earlier != nullptr ? std::optional(earlier->threshold.value_or(0)) : std::nullopt);
    }
  }

  Run& run_;
  Viewer& viewer_;
  Notices& notices_;
  const StabilityReport& stability_;
  std::map<std::pair<std::uint64_t, std::string>, double> reaches_;  ///< By load and name: tracks' new ends.
  bool alone_ = false;
  glm::dvec2 step_range_{0};
  bool dragging_step_ = false;  ///< The range holds still meanwhile.
};

}  // namespace

bool has_bearing(scene::Slider::Of slider, const sim::Frame& frame) {
  return std::ranges::any_of(frame.lanes, [&](const sim::LaneFrame& lane) {
    if (slider == Of::contact_threshold)
      return has_contacts(*frame.scene) && lane.settings.contacts == scene::ContactMode::caution;
    if (slider == Of::caution_threshold) return lane.settings.cautions;
    return slider != Of::tolerance || has_tolerance(lane);
  });
}

void install_sliders(Parts& parts, Run& run, Viewer& viewer, Notices& notices,
                     const StabilityReport& stability) {
  auto& sliders = parts.keep<Sliders>(run, viewer, notices, stability);
  parts.panels.push_back(
      {.name = "Sliders", .place = Place::sliders, .draw = [&sliders] { sliders.draw(); }});
  parts.panels.push_back(
      {.name = "Sliders change", .place = Place::controls, .draw = [&sliders] { sliders.draw_effect(); }});
  parts.panels.push_back({.name = "Sharing",
                          .place = Place::stepping,
                          .visible = [&run] { return run.frame().lanes.size() > 1; },
                          .draw = [&sliders] { sliders.draw_sharing(); }});
  parts.actions.push_back(
      {.name = "Sliders change the whole run",
       .menu = Menu::run,
       .group = 1,
       .shortcut = ImGuiMod_Shift | ImGuiKey_W,
       .tooltip = "A change computes the run again from its start; otherwise it acts from now on",
       .checked = [&run] { return run.whole_run(); },
       .run =
           [&run, &viewer] {
             viewer.view.sliders =
                 run.whole_run() ? scene::SliderEffect::from_now : scene::SliderEffect::whole_run;
           }});
}

}  // namespace phasebox::ui
