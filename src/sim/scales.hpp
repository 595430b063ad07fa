#pragma once

#include "step/scales.hpp"

namespace phasebox::sim {
using namespace step;
}
