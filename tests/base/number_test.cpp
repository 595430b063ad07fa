#include "base/number.hpp"

#include <gmock/gmock.h>

namespace phasebox::base {
namespace {

TEST(Number, ReadsWhatPeopleType) {
  for (const char* half : {"0.5", ".5", "0,5", ",5", "+0.5", " 5e-1 ", "5E−1", "\u00A00,500"}) {
    EXPECT_EQ(parse_number(half), 0.5) << half;
  }
  EXPECT_EQ(parse_number("−2,5"), -2.5);
  EXPECT_EQ(parse_number("5."), 5);
  EXPECT_EQ(parse_number("1e-320"), 1e-320);
}

TEST(Number, RefusesWhatCouldBeMisread) {
  for (const char* text :
       {"", "-", ".", "1,000", "1,000.5", "1.000,5", "1 000", "2x", "--1", "nan", "inf", "1e999", "0x10"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Number, FormatsAndReadsBack) {
  for (const double value : {0.1, 1.0 / 3, -1e-300, 1.7976931348623157e308, 4.9e-324, 123456789012345678.0}) {
    EXPECT_EQ(parse_number(format_number(value)), value);
  }
  EXPECT_EQ(format_digits(1.0 / 3, 3), "0.333");
  EXPECT_EQ(format_digits(1.5e-7), "1.5e-7");
  EXPECT_EQ(format_digits(2e100), "2e100");
  EXPECT_EQ(format_digits(-0.0), "0");
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(1234567), "1,234,567");
}

}  // namespace
}  // namespace phasebox::base
