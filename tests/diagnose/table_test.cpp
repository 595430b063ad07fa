#include "diagnose/table.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace phasebox::diagnose {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string complaint_about(std::string_view text) {
  try {
    read_table(text);
  } catch (const Unreadable& error) {
    return error.what();
  }
  return "none";
}

std::string as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

TEST(Table, EveryWayOfWritingGivesTheSameNumbers) {
  const std::vector<std::string> texts{
      "t x\n0 1\n0.5 -0.25\n1 1250.5\n",
      "t,x\r\n0,1\r\n0.5,-0.25\r\n1,1250.5",
      "Exercise 3\n\nt;x;\n0;1;\n0,5;-0,25;\n;;\n1;1.250,5;\n",
      "\"t\",\"x\"\n\"0\",\"1\"\n\"0,5\",\"-0,25\"\n\"1\",\"1250,5\"\n",
      "t\tx\n0\t1\n0.5\t-0.25\n1\t1,250.5\n",
      "# h = 0.5\n# t x\n0 1\n# halfway\n0.5 -0.25  # 2\n1 1250.5\nDone in 3 steps.\n",
      "  t  x\n  0.0D+00  0.1D+01\n  0.5D+00 -0.25d0\n  1.0E0  0.12505+004\n",
      "t x\n0.00 1.00\n0.50-0.25\n1.00 +1250.50\n",
      "t = 0, x = 1\nt = 0.5, x = -0.25\nt=1, x=1250.5\n",
      "| t | x |\n|---|---|\n| 0 | 1 |\n| 0.5 | −0.25 |\n| 1 | 1250.5 |\n",
      "t x\n(0, 1)\n(0.5, np.float64(-0.25))\n[1. 1250.5]\n",
      "lane,t,x\nrk4,0,1\nrk4,0.5,-0.25\nrk4,1,1250.5\n",
      "t, x\n0, 1\n0,5, -0,25\n1, 1250,5\n",
      as_utf16("t x\r\n0 1\r\n0.5 -0.25\r\n1 1250.5\r\n")};
  for (const std::string& text : texts) {
    SCOPED_TRACE(text);
    const Table table = read_table(text);
    ASSERT_EQ(table.columns.size(), 2);
    EXPECT_EQ(table.columns[0].name, "t");
    EXPECT_EQ(table.columns[1].name, "x");
    EXPECT_THAT(table.columns[0].values(), ElementsAre(0, 0.5, 1));
    EXPECT_THAT(table.columns[1].values(), ElementsAre(1, -0.25, 1250.5));
  }
}

TEST(Table, NamesKeepTheirUnitsAndAnIndexNeedsNone) {
  EXPECT_EQ(read_table("time (s)  x [m]\n0 1\n0.5 2\n").columns[1].name, "x [m]");
  EXPECT_EQ(read_table(",t,x\n0,0,1\n1,0.5,2\n").columns[2].name, "x");
  EXPECT_EQ(read_table("Exercise 3\n0 1\n0.5 2\n").columns[0].name, "");
}

TEST(Table, ARunMayEndInAnySpellingOfNan) {
  for (const std::string word :
       {"nan", "-nan(ind)", "NaN", "inf", "-Infinity", "1.#INF", "#NUM!", "******", "1e999"})
    EXPECT_FALSE(std::isfinite(read_table("0 1\n0.5 2\n1 " + word + "\n").columns[1].values().at(2))) << word;
}

TEST(Table, RoundingFollowsTheFormat) {
  const Table table = read_table("1 1.000 1.00e+00\n0.001234 0.001 1.23e-03\n123.4 123.400 1.23e+02\n");
  EXPECT_DOUBLE_EQ(table.columns[0].rounding(0), 0.0005);
  EXPECT_DOUBLE_EQ(table.columns[0].rounding(1), 0.0000005);
  EXPECT_DOUBLE_EQ(table.columns[0].rounding(2), 0.05);
  EXPECT_DOUBLE_EQ(table.columns[1].rounding(1), 0.0005);
  EXPECT_DOUBLE_EQ(table.columns[2].rounding(2), 0.5);
  EXPECT_EQ(table.columns[2].digits(), 3);
}

TEST(Table, WhatIsAmbiguousOrDamagedIsNamed) {
  EXPECT_THAT(complaint_about(""), HasSubstr("no numbers"));
  EXPECT_THAT(complaint_about("t x\n0 1\n"), HasSubstr("only one row"));
  EXPECT_THAT(complaint_about("0 1\n0.5\n1 3\n1.5 4\n"),
              HasSubstr("line 2 has 1 number, where the other rows have 2"));
  EXPECT_THAT(complaint_about("0 1\n0.5 2x\n1 3\n1.5 4\n"), HasSubstr("line 2: \"2x\" is not a number"));
  EXPECT_THAT(complaint_about("t,x,v\nn/a,1,0\n0.5,2,1\n1,3,1\n"),
              HasSubstr("line 2: \"n/a\" is not a number"));
  EXPECT_THAT(complaint_about("0 1\n0.5 (2.5)\n1 3\n1.5 4\n"), HasSubstr("\"(2.5)\" is not a number"));
  EXPECT_THAT(complaint_about("0,0,1,0\n0,5,0,25\n"), HasSubstr("decimal marks"));
  EXPECT_THAT(complaint_about("1;1,250\n2;2,500\n"), HasSubstr("thousands"));
  EXPECT_THAT(complaint_about("PK\x03\x04 1 2"), HasSubstr("plain text"));
}

}  // namespace
}  // namespace phasebox::diagnose
