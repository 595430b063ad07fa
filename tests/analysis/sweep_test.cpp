#include "analysis/sweep.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

namespace phasebox::analysis {
namespace {

TEST(RunEach, MakesEveryRunOnceAndReportsTheWhole) {
  std::vector<int> made(777);
  double last = 0;
  run_each(made.size(), Progress([&](double share) { return (last = share) >= 0; }),
           [&](std::size_t i, const Progress& own) {
             own.report(0.5);
             ++made[i];
           });
  EXPECT_THAT(made, testing::Each(1));
  EXPECT_NEAR(last, 1, 1e-12);
}

TEST(RunEach, EndsRunsThatWouldNeverEndWhenOneFailsOrAllAreCancelled) {
  const auto endless = [](std::size_t i, const Progress& own) {
    if (i == 0) throw std::domain_error("the first");
    while (true) own.report(0);
  };
  EXPECT_THROW(run_each(50, {}, endless), std::domain_error);
  int reports = 0;
  EXPECT_THROW(run_each(50, Progress([&](double) { return ++reports < 20; }),
                        [&](std::size_t, const Progress& own) { endless(1, own); }),
               Cancelled);
}

}  // namespace
}  // namespace phasebox::analysis
