#pragma once

#include <cstddef>
#include <memory>

namespace phasebox::base {

namespace detail {
void run_tasks(std::size_t count, const void* task, void (*call)(const void*, std::size_t));
}

/// Calls task(0) ... task(count - 1), on any threads. Callers cut their work by its size alone, never by the
/// number of threads, which keeps results the same on every machine. A lone task starts no thread.
template <class Task>
void parallel_for(std::size_t count, const Task& task) {
  if (count == 1) {
    task(std::size_t{0});
  } else if (count > 1) {
    detail::run_tasks(count, &task,
                      [](const void* erased, std::size_t i) { (*static_cast<const Task*>(erased))(i); });
  }
}

/// Calls task(begin, end) on consecutive pieces of [0, size), each `piece` long but the last.
template <class Task>
void parallel_pieces(std::size_t size, std::size_t piece, const Task& task) {
  if (size > 0 && size <= piece) return task(std::size_t{0}, size);
  parallel_for((size + piece - 1) / piece, [&](std::size_t i) {
    const std::size_t end = (i + 1) * piece;
    task(i * piece, end < size ? end : size);
  });
}

/// Caps the threads that parallel_for uses, for as long as it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);
  ~ThreadLimit();

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

}  // namespace phasebox::base
