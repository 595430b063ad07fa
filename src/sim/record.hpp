#pragma once

#include "step/record.hpp"

namespace phasebox::sim {
using namespace step;
}
