#pragma once

// Memory for arrays that may be long. Vector instructions want them to start on a cache line, and a pass over
// megabytes spends much of its time on finding pages, unless those are large.

#include <cstddef>
#include <vector>

namespace phasebox::base {

namespace detail {
void* allocate_array(std::size_t bytes);
void free_array(void* array, std::size_t bytes);
}  // namespace detail

template <class T>
struct LongArrayAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

  LongArrayAllocator() = default;
  template <class Other>
  LongArrayAllocator(const LongArrayAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate_array(count * sizeof(T))); }
  void deallocate(T* array, std::size_t count) { detail::free_array(array, count * sizeof(T)); }
  bool operator==(const LongArrayAllocator&) const = default;
};

template <class T>
using LongArray = std::vector<T, LongArrayAllocator<T>>;

}  // namespace phasebox::base
