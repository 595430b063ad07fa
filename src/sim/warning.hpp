#pragma once

#include "step/warnings.hpp"

namespace phasebox::sim {
using namespace step;
}
