#include "base/long_array.hpp"

#include <cstdint>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace phasebox::base {
namespace {

/// Short arrays come and go often, and aligning one takes longer than filling it. No array is aligned to a
/// large page: the C library would then never use its memory again, and fresh memory is slow.
std::align_val_t alignment_for(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  return std::align_val_t{bytes >= 4096 ? cache_line : alignof(std::max_align_t)};
}

}  // namespace

void* detail::allocate_array(std::size_t bytes) {
  void* const array = ::operator new(bytes, alignment_for(bytes));
#ifdef __linux__
  if (constexpr std::size_t large_page = std::size_t{2} << 20; bytes >= large_page) {
    const std::size_t into_page =
        reinterpret_cast<std::uintptr_t>(array) % static_cast<std::size_t>(getpagesize());
    madvise(static_cast<char*>(array) - into_page, into_page + bytes, MADV_HUGEPAGE);
  }
#endif
  return array;
}

void detail::free_array(void* array, std::size_t bytes) { ::operator delete(array, alignment_for(bytes)); }

}  // namespace phasebox::base
