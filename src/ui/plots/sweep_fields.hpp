#pragma once

// The part of the plot dialog that fills in a plot's `over`.

#include <optional>
#include <string>
#include <vector>

#include "scene/edit/draft.hpp"
#include "sim/frame.hpp"

namespace phasebox::ui {

/// The parameters, and then "dt".
std::vector<std::string> sweepable_sliders(const scene::Scene& scene);

class SweepFields {
 public:
  /// Starts from a slider's whole range, and from the time that the run has been watched for.
  void suggest(const sim::Frame& frame, const scene::View& view, const std::string& slider);

  /// Starts from the table as the file spells it.
  void read(const scene::Draft& draft, const scene::Path& table, const scene::Over& over);

  /// True if Enter was pressed in one of the fields.
  bool draw(const sim::Frame& frame, bool at_crossings);

  const std::string& slider() const { return slider_; }
  scene::Value table(bool at_crossings) const;

 private:
  void choose(const sim::Frame& frame, const std::string& slider);

  std::string slider_;
  std::string from_, to_, count_, until_, after_;
  bool logarithmic_ = false;
};

}  // namespace phasebox::ui
