#pragma once

#include "step/methods.hpp"

namespace phasebox::sim {
using namespace step;
}
