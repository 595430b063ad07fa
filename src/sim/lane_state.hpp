#pragma once

#include "step/lane_state.hpp"

namespace phasebox::sim {
using namespace step;
}
