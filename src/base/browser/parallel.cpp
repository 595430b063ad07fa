// A page could have threads only with HTTP headers that course sites do not send.

#include "base/parallel.hpp"

#include "base/background.hpp"

namespace phasebox::base {

void detail::run_tasks(std::size_t count, const void* task, void (*call)(const void*, std::size_t)) {
  for (std::size_t i = 0; i < count; ++i) {
    call(task, i);
    give_way();
  }
}

struct ThreadLimit::Control {};

ThreadLimit::ThreadLimit(std::size_t /*threads*/) {}

ThreadLimit::~ThreadLimit() = default;

}  // namespace phasebox::base
