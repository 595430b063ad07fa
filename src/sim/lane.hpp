#pragma once

#include "step/lane.hpp"

namespace phasebox::sim {
using namespace step;
}
