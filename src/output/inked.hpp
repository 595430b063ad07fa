#pragma once

#include <vector>

#include "output/painter.hpp"

namespace phasebox::output {

/// Remembers where a figure has been drawn on, so that its labels can keep clear of the data.
class Inked {
 public:
  void add_line(const std::vector<Point>& line);

  /// Of these top left corners for a label, the first that covers least, moved to lie between `low` and
  /// `high`. The label then counts as ink too.
  Point claim_clearest(const std::vector<Point>& corners, Point size, Point low, Point high);

 private:
  std::vector<Point> spots_;
};

}  // namespace phasebox::output
