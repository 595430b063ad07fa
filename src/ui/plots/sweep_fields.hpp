#pragma once

// The part of the plot dialog that fills in a plot's `over`.

#include <map>
#include <string>
#include <vector>

#include "scene/edit/draft.hpp"
#include "scene/sliders.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

/// Those that have a bearing on this run. The step always has.
std::vector<scene::Slider> sweepable_sliders(const sim::Frame& frame);

class SweepFields {
 public:
  /// Starts from a slider's whole range, and from the time that the run has been watched for.
  void suggest(const sim::Frame& frame, const scene::View& view, const std::string& slider);

  /// Takes what the table says, as the file spells it.
  void read(const scene::Draft& draft, const scene::Path& table, const scene::Over& over);

  /// True if Enter was pressed in one of the fields.
  bool draw(const sim::Frame& frame, bool at_crossings);

  const std::string& slider() const { return slider_.name; }
  scene::Value table(bool at_crossings) const;

 private:
  void choose(const sim::Frame& frame, const std::string& slider);

  scene::Parameter slider_;
  std::map<std::string, std::string> numbers_;  ///< By key.
  bool logarithmic_ = false;
};

}  // namespace phasebox::ui
