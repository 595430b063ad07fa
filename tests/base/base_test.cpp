#include <gmock/gmock.h>

#include <cmath>

#include "base/csv.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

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

TEST(Text, FindsTheNearestSpelling) {
  const std::vector<std::string> keys{"from", "to", "stiffness", "rest_length", "damping"};
  EXPECT_EQ(nearest("stifness", keys), "stiffness");
  EXPECT_EQ(nearest("form", keys), "from");
  EXPECT_EQ(nearest("DAMPING", keys), "damping");
  EXPECT_EQ(nearest("length", keys), "rest_length");
  EXPECT_EQ(nearest("k", keys), std::nullopt);
  EXPECT_EQ(suggestion("k", keys), "; choose from from, to, stiffness, rest_length, damping");
}

TEST(Text, EncodesAndDecodesUtf8) {
  std::string text;
  for (const char32_t code : {U'a', U'é', U'€', U'😀'}) append_character(text, code);
  EXPECT_EQ(text, "aé€😀");
  EXPECT_EQ(first_character("😀").code, U'😀');
  for (const char* bad : {"\x80", "\xC0\xAF", "\xED\xA0\x80", "\xE2\x82", "\xF4\x90\x80\x80"}) {
    EXPECT_EQ(first_character(bad).length, 0U);
  }
}

TEST(Text, QuotesAsOneShortHarmlessLine) {
  EXPECT_EQ(in_quotes("a\nb\x1b[0m\xff"), R"("a\nb\x1b[0m\xff")");
  EXPECT_EQ(in_quotes(std::string(59, 'a') + "éé"), '"' + std::string(59, 'a') + "é...\"");
}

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
