#include "ui/plots/sweep_fields.hpp"

#include <algorithm>

#include "base/number.hpp"
#include "base/text.hpp"
#include "plots/framing.hpp"
#include "scene/settings.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {

std::vector<scene::Slider> sweepable_sliders(const sim::Frame& frame) {
  std::vector<scene::Slider> sliders = sliders_of(*frame.scene);
  std::erase_if(sliders, [&](const scene::Slider& slider) { return !has_bearing(slider.of, frame); });
  return sliders;
}

void SweepFields::choose(const sim::Frame& frame, const std::string& slider) {
  const scene::Slider chosen = find_slider(*frame.scene, slider).value_or(scene::Slider{});
  slider_ = chosen.track;
  const double scale =
      chosen.of == scene::Slider::Of::step ? frame.lanes.front().settings.dt / slider_.value : 1;
  numbers_["from"] = base::format_digits(scale * slider_.min, 6);
  numbers_["to"] = base::format_digits(scale * slider_.max, 6);
  logarithmic_ = slider_.logarithmic;
}

void SweepFields::suggest(const sim::Frame& frame, const scene::View& view, const std::string& slider) {
  numbers_ = {{"until", base::format_digits(plots::watched_until(frame.start(), view, 10), 9)},
              {"count", std::to_string(scene::Over().count)}};
  choose(frame, slider);
}

void SweepFields::read(const scene::Draft& draft, const scene::Path& table, const scene::Over& over) {
  for (const scene::Key& key : scene::over_settings().keys()) {
    if (const auto number = draft.number(table / key.name)) numbers_[key.name] = base::format_number(*number);
    if (const auto text = draft.string(table / key.name)) numbers_[key.name] = *text;
  }
  logarithmic_ = over.logarithmic;
}

bool SweepFields::draw(const sim::Frame& frame, bool at_crossings) {
  constexpr int in_a_line = 4;
  const float width = share_of_line(in_a_line);
  bool entered = false;
  for (int drawn = 0; const scene::Key& key : scene::over_settings().keys()) {
    if (key.type == scene::Type::flag) checkbox(key.label, logarithmic_, key.help);
    if (key.type == scene::Type::flag || (key.only_with != nullptr && !at_crossings)) continue;
    if (drawn++ % in_a_line != 0) ImGui::SameLine();
    ImGui::BeginGroup();
    note(key.label);
    if (key.type == scene::Type::number) {
      entered |= text_field(key.label, numbers_[key.name], key.help,
                            {.width = width, .font = Font::code, .hint = key.fallback})
                     .entered;
    } else {
      std::vector<std::string> names;
      for (const scene::Slider& each : sweepable_sliders(frame)) names.push_back(each.track.name);
      if (std::ranges::count(names, slider()) == 0) names.push_back(slider());
      auto index = static_cast<std::size_t>(std::ranges::find(names, slider()) - names.begin());
      if (choice("Slider", index, names, key.help, width)) choose(frame, names[index]);
    }
    ImGui::EndGroup();
  }
  return entered;
}

scene::Value SweepFields::table(bool at_crossings) const {
  std::vector<scene::Entry> entries{{"name", scene::Value::text(slider())}};
  for (const scene::Key& key : scene::over_settings().keys()) {
    const auto text = numbers_.find(key.name);
    if (key.type == scene::Type::number && (key.only_with == nullptr || at_crossings) &&
        text != numbers_.end() && !base::trim(text->second).empty())
      entries.push_back({key.name, scene::Value::typed(text->second)});
  }
  if (logarithmic_ || slider_.logarithmic) entries.push_back({"log", scene::Value::boolean(logarithmic_)});
  return scene::Value::table(entries);
}

}  // namespace phasebox::ui
