#include "base/long_array.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace phasebox::base {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t large_page = std::size_t{2} << 20;

/// Short arrays come and go often, and aligning one takes longer than filling it.
std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= large_page ? large_page
                          : bytes >= 4096     ? cache_line
                                              : alignof(std::max_align_t)};
}

}  // namespace

void* detail::allocate_array(std::size_t bytes) {
  void* const array = ::operator new(bytes, alignment_for(bytes));
#ifdef __linux__
  if (bytes >= large_page) madvise(array, bytes - bytes % large_page, MADV_HUGEPAGE);
#endif
  return array;
}

void detail::free_array(void* array, std::size_t bytes) { ::operator delete(array, alignment_for(bytes)); }

}  // namespace phasebox::base
