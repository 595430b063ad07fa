#pragma once

// The window names lanes and tells them apart as the plots do.

#include "plots/cards.hpp"
#include "plots/lanes.hpp"

namespace phasebox::ui {

using plots::clock_text;
using plots::has_events;
using plots::lane_name;
using plots::lane_series;
using plots::samples_until;
using plots::stop_sentence;
using plots::time_text;

}  // namespace phasebox::ui
