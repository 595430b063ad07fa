#pragma once

#include "step/curve.hpp"

namespace phasebox::sim {
using namespace step;
}
