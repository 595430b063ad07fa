#include "base/text.hpp"

#include <gmock/gmock.h>

namespace phasebox::base {
namespace {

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

}  // namespace
}  // namespace phasebox::base
