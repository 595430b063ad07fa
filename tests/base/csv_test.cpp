#include "base/csv.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace phasebox::base {
namespace {

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_text("euler"), "euler");
  EXPECT_EQ(csv_text("Euler, \"small\""), R"("Euler, ""small""")");
  for (const std::string formula : {"=1+1", "+1", "-1", "@x", " =1"})
    EXPECT_EQ(csv_text(formula), "'" + formula);
  EXPECT_EQ(csv_number(-0.1), "-0.1");
  EXPECT_EQ(csv_number(NAN), "");
}

}  // namespace
}  // namespace phasebox::base
