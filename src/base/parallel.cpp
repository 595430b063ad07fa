#include "base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace phasebox::base {

void detail::run_tasks(std::size_t count, const void* task, void (*call)(const void*, std::size_t)) {
  // A thread that waits here must not take up a task of an outer loop, in the middle of its own.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { call(task, i); }); });
}

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(std::size_t threads)
    : control_(std::make_unique<Control>(tbb::global_control::max_allowed_parallelism, threads)) {}

ThreadLimit::~ThreadLimit() = default;

}  // namespace phasebox::base
