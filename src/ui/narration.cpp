#include "ui/narration.hpp"

#include <fmt/format.h>

#include "plots/cards.hpp"
#include "scene/markup.hpp"
#include "sim/gauge.hpp"
#include "ui/lanes.hpp"

namespace phasebox::ui {

Narration narrate(const Parts& parts, const Run& run, const Viewer& viewer, const Notices& notices) {
  const sim::Frame& frame = run.frame();
  Narration told;
  for (const std::string& words : parts.story_words()) {
    if (!words.empty()) told.story.push_back(scene::without_markup(sim::with_live_numbers(words, frame)));
  }
  const plots::Metric metric = plots::metric_of(frame, viewer.view);
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    const std::string& measure = metric.texts.at(lane);
    const std::string stop = stop_sentence(frame, lane);
    told.lanes.push_back(!stop.empty()
                             ? stop
                             : fmt::format("{} has taken {} steps to t = {}{}{}.", lane_name(frame, lane),
                                           plots::sample_at_clock(frame, frame.lanes[lane]).step,
                                           clock_text(frame), measure.empty() ? "" : ": ", measure));
  }
  for (const Notice& notice : notices.list) told.notices.push_back(notice.text);
  return told;
}

}  // namespace phasebox::ui
