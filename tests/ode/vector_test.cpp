#include "ode/vector.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>

namespace phasebox::ode {
namespace {

// The lengths take each path: one by one, in packs, on threads, and past the cache.
constexpr std::array<std::size_t, 6> lengths{1, 24, 25, 1001, 200'003, 2'100'001};

TEST(Vector, SumsAreRightAtEveryLengthAndAlignment) {
  for (const std::size_t length : lengths) {
    Vector counting(length + 3);
    std::iota(counting.begin(), counting.end(), 0.0);
    for (const std::size_t skipped : {0, 1, 3}) {
      Vector out(length + 4);
      combine(Span(out).subspan(skipped, length), (5 * counting - 2 * counting).terms, skipped);
      for (std::size_t i = 0; i < out.size(); ++i) {
        const bool written = skipped <= i && i < skipped + length;
        ASSERT_EQ(out[i], written ? 3.0 * static_cast<double>(i) : 0) << length << " " << i;
      }
    }
  }
}

TEST(Vector, TheNormFindsTheLargestAndAnyNan) {
  for (const std::size_t length : lengths) {
    for (const std::size_t place : {std::size_t{0}, length / 2, length - 1}) {
      Vector values(length);
      values[place] = -7;
      EXPECT_EQ(max_norm(values), 7);
      values[place] = std::numeric_limits<double>::quiet_NaN();
      EXPECT_TRUE(std::isnan(max_norm(values)));
    }
  }
}

TEST(Vector, ALongOneLeavesOutNoEntryAndTakesNoneTwice) {
  // The larger is written past the cache.
  for (const std::size_t size : {std::size_t{300'007}, std::size_t{1'000'003}}) {
    Vector values(size);
    std::iota(values.begin(), values.end(), 0.0);
    Vector copy;
    copy = as_sum(values);
    values = values + copy;
    for (std::size_t i = 0; i < size; ++i) ASSERT_EQ(values[i], 2.0 * static_cast<double>(i)) << size;

    for (const std::size_t place : {std::size_t{0}, size / 6, size / 2, size - 1}) {
      Vector spike(size);
      spike[place] = -7;
      EXPECT_EQ(max_norm(spike), 7) << size;
      spike[place] = std::numeric_limits<double>::quiet_NaN();
      EXPECT_TRUE(std::isnan(max_norm(spike))) << size;
    }
  }
}

}  // namespace
}  // namespace phasebox::ode
