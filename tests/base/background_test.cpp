#include "base/background.hpp"

#include <gtest/gtest.h>

#include <atomic>

namespace phasebox::base {
namespace {

TEST(Background, TakesTurnsFromWhenItIsWokenUntilItRests) {
  int turns = 0;
  Background background([&] { return ++turns % 3 == 0 ? std::nullopt : Background::at_once; });
  background.wait();
  EXPECT_EQ(turns, 0);
  for (const int expected : {3, 6}) {
    background.wake();
    background.wait();
    EXPECT_EQ(turns, expected);
  }
}

TEST(Background, ThatNeverRestsStillEnds) {
  std::atomic<int> turns = 0;
  {
    Background background([&] {
      ++turns;
      turns.notify_one();
      return std::chrono::hours(1);
    });
    background.wake();
    turns.wait(0);
    EXPECT_FALSE(background.wait_for(std::chrono::milliseconds(1)));
  }
  EXPECT_EQ(turns, 1);
}

}  // namespace
}  // namespace phasebox::base
