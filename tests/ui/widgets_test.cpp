#include "ui/widgets.hpp"

#include <gmock/gmock.h>

namespace phasebox::ui {
namespace {

TEST(Fields, ReadNumbersAsPeopleTypeThem) {
  EXPECT_EQ(parse_number("0,5"), 0.5);
  EXPECT_EQ(parse_number("1/60"), 1.0 / 60);
  for (const char* text : {"1/0", "", "1/", "one"}) EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

}  // namespace
}  // namespace phasebox::ui
