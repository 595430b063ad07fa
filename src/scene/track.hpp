#pragma once

// States that were worked out or measured elsewhere. A lane can follow them in place of a method.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace phasebox::scene {

struct Track {
  std::vector<double> times;         ///< They rise.
  std::vector<std::size_t> entries;  ///< Of the state. The lane's method carries any others along.
  std::vector<double> values;        ///< For each time, one for each entry.
  std::size_t state_size = 0;        ///< Of the scene that it belongs to.
  double step = 0;                   ///< The longest gap between two times.
  bool blows_up = false;             ///< Its next row was not finite.

  struct Flag {
    double t = 0;
    std::string text;
  };
  std::optional<Flag> flag;  ///< For the plots' time axis.

  std::string summary;               ///< For its card.
  std::string path;                  ///< Of its file, if it has one.
  std::vector<std::string> columns;  ///< As the user named them, if at all.
};

}  // namespace phasebox::scene
