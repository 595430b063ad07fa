#include "ui/plots/sweep_fields.hpp"

#include <algorithm>

#include "base/number.hpp"
#include "base/text.hpp"
#include "plots/framing.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {

std::vector<std::string> sweepable_sliders(const scene::Scene& scene) {
  std::vector<std::string> names(scene.parameters.size());
  std::ranges::transform(scene.parameters, names.begin(), &scene::Parameter::name);
  if (std::ranges::count(names, "dt") == 0) names.emplace_back("dt");
  return names;
}

void SweepFields::choose(const sim::Frame& frame, const std::string& slider) {
  const std::vector<scene::Parameter>& parameters = frame.scene->parameters;
  const auto found = std::ranges::find(parameters, slider, &scene::Parameter::name);
  const double dt = frame.lanes.front().settings.dt;
  const scene::Parameter range =
      found != parameters.end() ? *found : scene::Parameter{.min = dt / 100, .max = dt, .logarithmic = true};
  slider_ = slider;
  from_ = base::format_digits(range.min, 6);
  to_ = base::format_digits(range.max, 6);
  logarithmic_ = range.logarithmic;
}

void SweepFields::suggest(const sim::Frame& frame, const scene::View& view, const std::string& slider) {
  choose(frame, slider);
  until_ = base::format_digits(plots::watched_until(frame.start(), view, 10), 9);
  count_ = std::to_string(scene::Over().count);
  after_.clear();
}

void SweepFields::read(const scene::Draft& draft, const scene::Path& table, const scene::Over& over) {
  const auto spelled = [&](const char* key, double value) {
    return draft.string(table / key).value_or(base::format_number(value));
  };
  slider_ = over.name;
  from_ = spelled("from", over.from);
  to_ = spelled("to", over.to);
  count_ = spelled("count", over.count);
  until_ = spelled("until", over.until);
  after_ = over.after ? spelled("after", *over.after) : "";
  logarithmic_ = over.logarithmic;
}

bool SweepFields::draw(const sim::Frame& frame, bool at_crossings) {
  const float width = share_of_line(4);
  bool entered = false;
  const auto field = [&](const char* label, std::string& text, const char* tip, const char* hint = "") {
    ImGui::BeginGroup();
    note(label);
    entered |= text_field(label, text, tip, {.width = width, .font = Font::code, .hint = hint}).entered;
    ImGui::EndGroup();
  };
  const std::vector<std::string> sliders = sweepable_sliders(*frame.scene);
  auto index = std::min(static_cast<std::size_t>(std::ranges::find(sliders, slider_) - sliders.begin()),
                        sliders.size() - 1);
  ImGui::BeginGroup();
  note("against");
  if (choice("Slider", index, sliders, "There is one run for each of its values", width))
    choose(frame, sliders[index]);
  ImGui::EndGroup();
  ImGui::SameLine();
  field("from", from_, "The first value");
  ImGui::SameLine();
  field("to", to_, "The last value");
  ImGui::SameLine();
  field("runs", count_, "How many values");
  field("until t =", until_, "Where each run ends, unless it stops by itself before");
  if (at_crossings) {
    ImGui::SameLine();
    field("after t =", after_, "Earlier crossings are left out, so that the motion can settle", "the start");
  }
  checkbox("Space the values by equal ratios", logarithmic_, "For a range that spans many powers of ten");
  return entered;
}

scene::Value SweepFields::table(bool at_crossings) const {
  std::vector<scene::Entry> entries{{"name", scene::Value::text(slider_)}};
  const auto add = [&](const char* key, const std::string& text) {
    if (!base::trim(text).empty()) entries.push_back({key, scene::Value::typed(text)});
  };
  add("from", from_);
  add("to", to_);
  add("count", count_);
  if (at_crossings) add("after", after_);
  add("until", until_);
  if (logarithmic_) entries.push_back({"log", scene::Value::boolean(true)});
  return scene::Value::table(entries);
}

}  // namespace phasebox::ui
