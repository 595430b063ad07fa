// Files as people really make them: either the clean file's result, or the line and the cause.

#include <gmock/gmock.h>

#include "scene/limits.hpp"
#include "scene/loading.hpp"

namespace phasebox::scene {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* clean = R"toml(title = "Café “Euler” – it’s 2,5 €" # "kept" .5
about = """
two
lines"""
[[particle]]
name = "bob"
position = [-0.5, 5.0]
fixed = true
)toml";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

TEST(Input, GivesTheCleanFilesResult) {
  const Scene expected = load(clean);
  ASSERT_EQ(expected.title, "Café “Euler” – it’s 2,5 €");
  ASSERT_EQ(elements::read(clean, "f").text(), clean);

  std::vector<std::string> variants{"\xEF\xBB\xBF" + std::string(clean),
                                    "```toml\n" + std::string(clean) + "```\n", clean};
  for (const auto& [letter, byte] : std::initializer_list<std::pair<const char*, const char*>>{
           {"é", "\xE9"}, {"“", "\x93"}, {"”", "\x94"}, {"–", "\x96"}, {"’", "\x92"}, {"€", "\x80"}}) {
    variants.back() = replaced(variants.back(), letter, byte);
  }
  for (const auto& [from, to] :
       std::initializer_list<std::pair<const char*, const char*>>{{"\n", "\r\n"},
                                                                  {"\n", "\r"},
                                                                  {" = ", "\u00A0=\u202F"},
                                                                  {"\"bob\"", "“bob”"},
                                                                  {"\"bob\"", "„bob“"},
                                                                  {"\"bob\"", "‘bob’"},
                                                                  {"\"bob\"", "\"bob”"},
                                                                  {"\"\"\"", "“““"},
                                                                  {"-0.5", "−.5"},
                                                                  {"5.0", "5."},
                                                                  {"true", "True"},
                                                                  {"name", "\u200Bname"},
                                                                  {", 5", "，5"},
                                                                  {"-0.5, ", "\"−1/2\","}}) {
    variants.push_back(replaced(clean, from, to));
  }
  for (const std::string& variant : variants) {
    ASSERT_EQ(complaint_about(variant), "") << variant;
    const Document document = elements::read(variant, "f");
    EXPECT_TRUE(document.scene() == expected) << variant;
    EXPECT_EQ(elements::read(document.text(), "f").text(), document.text());
  }
}

TEST(Input, ReadsUtf16AndNamesInAnyScript) {
  for (const bool big_endian : {false, true}) {
    const std::u16string text = u"title = \"振り子 😀\"\r\n[parameters]\r\nω = 2\r\nk = \"ω²\"";
    const Scene scene = load(utf16(u"\uFEFF" + text, big_endian));
    EXPECT_EQ(scene.title, "振り子 😀");
    EXPECT_EQ(scene.parameters.at(1).value, 4);
    EXPECT_THAT(complaint_about(utf16(text, big_endian)), HasSubstr("save it as UTF-8"));
  }
}

TEST(Input, BytesInNoEncodingAreRefusedWithTheCure) {
  EXPECT_THAT(complaint_about("title = \"caf\xE9 \x81\""), HasSubstr("save it as UTF-8"));
  const std::u16string half_a_pair = u"\uFEFFtitle = \"a" + std::u16string(1, char16_t{0xD83D}) + u"b\"";
  EXPECT_THAT(complaint_about(utf16(half_a_pair, false)), HasSubstr("save it as UTF-8"));
}

TEST(Input, ALongTextMayGoOnInAnyScript) {
  for (const std::string word : {"é", "振り子", "маятник", "진자"}) {
    EXPECT_EQ(load("about = \"\"\"a \\\n  " + word + "\"\"\"").about, "a " + word);
  }
}

TEST(Input, NamesADecimalComma) {
  for (const char* line :
       {"mass = 2,5", "mass = \"2,5\"", "mass = 1.000,5", "position = [1,5, 0]", "position = [0, −9,81]",
        "position = [1,5; 2,5]", "position = [1,5 2,5]", "position = [1,5,2,5]", "position = [0,05]",
        "[[plot]]\nname = \"p\"\nexpr = \"0,5*t\"", "[world]\ngravity = [0,-9,81]",
        "[parameters]\nk = { value = 2,5 }"}) {
    const std::string complaint = complaint_about(std::string("[[particle]]\n") + line);
    EXPECT_THAT(complaint, HasSubstr("decimal comma")) << line;
    EXPECT_THAT(complaint, testing::Not(HasSubstr("\n"))) << line;
  }
  for (const char* list : {"[1,5]", "[1,5,0]", "[ 1,5 ]", "[1,5,\n]", "[1.0,5, 0]"}) {
    EXPECT_EQ(load(std::string("[[particle]]\nposition = ") + list).particles[0].position, Vec3(1, 5, 0));
  }
}

TEST(Input, EachMistakeGetsOneMessageWithItsLineAndCause) {
  struct Case {
    const char* text;  ///< It follows a particle named bob, on lines 1 and 2.
    int line;
    const char* cause;
  };
  for (const Case& c : std::initializer_list<Case>{
           {"mass = 0", 3, "greater than 0"},
           {"mass = NaN", 3, "finite"},
           {"mass = \"1/0\"", 3, "finite"},
           {"mass = 2*k", 3, "needs quotes"},
           {"mass = \"k\"", 3, "unknown name \"k\""},
           {"mass =", 3, "missing"},
           {"mass: 2", 3, "key = value"},
           {"mass = 1\nmass = 2", 4, "twice"},
           {"mas = 1", 3, "did you mean \"mass\""},
           {"dt = 1", 3, "[simulation]"},
           {"fixed = \"true\"", 3, "true or false"},
           {"color = #ff0000", 3, "quotes"},
           {"color = \"red\"", 3, "#rrggbb"},
           {"position = [1]", 3, "two or three"},
           {"position = [1, 2\nmass = 1", 3, "never closed"},
           {"exact_position = [\"t\", 0]", 1, "exact_velocity"},
           {"[[particle]]\nname = \"bob\"", 4, "already used on line 2"},
           {"[[particle]]\nname = \"g_1\"\n[[grid]]\nname = \"g\"\ncount = [2, 1]", 4, "duplicate"},
           {"[[springs]]", 3, "did you mean \"spring\""},
           {"[.]", 3, "not valid TOML"},
           {"[[world]]", 3, "write [world]"},
           {"[wall]\npoint = [0, 0]\nnormal = [0, 1]", 3, "[[wall]]"},
           {"[[wall]]\npoint = [0, 0]\nnormal = [0, 0]", 5, "zero"},
           {"[[spring]]\nfrom = \"bob\"\nto = [0, 0]", 3, "stiffness"},
           {"[[spring]]\nfrom = \"bob\"\nto = [0, 0]\nstifness = 1", 6, "did you mean \"stiffness\""},
           {"[[spring]]\nfrom = \"Bob\"\nto = [0, 0]\nstiffness = 1", 4, "did you mean \"bob\""},
           {"[[spring]]\nfrom = \"bob\"\nto = \"bob\"\nstiffness = 1", 5, "two ends"},
           {"[parameters]\nm = 1", 4, "reserved"},
           {"[parameters]\na = \"b\"\nb = \"a\"", 4, "itself"},
           {"[parameters]\na = { value = 3, max = 2 }", 4, "outside"},
           {"[parameters]\nk = 1\n[[variable]]\nname = \"k\"", 6, "duplicate"},
           {"[contacts]\nmode = \"sweep\"", 4, "did you mean \"swept\""},
           {"[contacts]\nrestitution = 1.5", 4, "from 0 to 1"},
           {"[simulation]\nmethods = []", 4, "empty"},
           {"[[rule]]\nwhen = \"bob.x = 1\"\ndo = []", 4, "=="},
           {"[[caution]]\nexpr = \"y\"", 4, "bob.y"},
           {"[flow]\nvelocity = [1, \"vx\"]", 4, "cannot depend"},
           {"[flow]\nvelocity = [\"y\", \"-x\"]\n[world]\ndrag = 1", 5, "[flow]"},
           {"[[grid]]\ncount = [2.5, 1]", 4, "whole number"},
           {"[[tableau]]\nname = \"a\"\na = [[0, 0], [1]]\nb = [0, 1]", 5, "square"},
           {"[[method]]\nname = \"a\"\nstep = [\"a0 = a(x, v, t)\",\n\"x = x + h*w\"]", 6, "\"w\""},
           {"[view]\nplots = [\"enrgy\"]", 4, "did you mean \"energy\""},
           {"[[slide]]\nparameters = { q = 1 }", 4, "unknown name \"q\""}}) {
    const std::string complaint = complaint_about(std::string("[[particle]]\nname = \"bob\"\n") + c.text);
    EXPECT_THAT(complaint, StartsWith("f:" + std::to_string(c.line) + ": ")) << c.text;
    EXPECT_THAT(complaint, HasSubstr(c.cause)) << c.text;
    EXPECT_THAT(complaint, testing::Not(HasSubstr("\n"))) << c.text;
  }
  EXPECT_THAT(complaint_about("format = 2\nnew_key = 1"),
              testing::AllOf(StartsWith("f:1: "), HasSubstr("newer")));
  EXPECT_THAT(complaint_about("\x89PNG\r\n\x1a\n"), HasSubstr("not plain text"));
}

TEST(Input, ReportsAllProblemsAtOnceEvenPastBadSyntax) {
  try {
    load(
        "titel = \"a\"\n[[particle]]\nmass = 1 2\nradius = -1\nname = \"open\n[[spring]]\nfrom = "
        "\"nobody\"\nto = [0, 0]\nstiffness = 2,5");
    FAIL();
  } catch (const Error& error) {
    std::vector<int> lines;
    for (const Problem& problem : error.problems()) lines.push_back(problem.line);
    EXPECT_THAT(lines, testing::ElementsAre(1, 3, 4, 5, 7, 9)) << error.what();
  }
}

TEST(Limits, AreStatedWhenTheyRefuse) {
  for (const std::string& text :
       {std::string(limits::file_bytes + 1, '\n'), "a = " + std::string(100'000, '['),
        repeated("a.", 100'000) + "a = 1", "[" + repeated("a.", 100'000) + "a]",
        "a = " + repeated("{a = ", 100'000), "a = [" + repeated("1,", limits::values) + "]",
        "[[particle]]\nmass = \"" + repeated("1+", 5000) + "1\"",
        "about = '" + std::string(limits::text_bytes + 1, 'a') + "'",
        repeated("[[lane]]\n", limits::lanes + 1), std::string("[[grid]]\ncount = [4000000, 4000000]"),
        std::string("[[grid]]\ncount = [1e30, 1]"),
        std::string("[[emitter]]\nrate = 1e300\nlifetime = 1e300")}) {
    EXPECT_THAT(complaint_about(text), HasSubstr("limit")) << text.substr(0, 40);
  }
  for (const char* text :
       {"cloud = [{ count = 3000000, min = [0, 0], max = [1, 1] }]",
        "cloud = [{ count = 2, min = [0, 0], max = [0, 0] }]",
        "cloud = [{ count = 900, min = [0, 0], max = [4, 4] }, { count = 900, min = [0, 0], max = [4, 4] }]",
        "particle = [{ radius = 9 }]\ncloud = [{ count = 1, min = [0, 0], max = [1, 1] }]"}) {
    EXPECT_THAT(complaint_about(text), HasSubstr("cannot be placed")) << text;
  }
  EXPECT_THAT(complaint_about(repeated("[[particle]]\nmass = 0\n", 1000)),
              testing::EndsWith("mend these first"));
}

TEST(Limits, LeaveRoomForRealUse) {
  EXPECT_EQ(complaint_about("[[grid]]\ncount = [1000, 1001]"), "");
  std::string chain = "[[particle]]\n";
  for (int i = 1; i <= 20'000; ++i) {
    chain += "[[particle]]\n[[spring]]\nfrom = \"p" + std::to_string(i) + "\"\nto = \"p" +
             std::to_string(i + 1) + "\"\nstiffness = 1\n";
  }
  EXPECT_EQ(load(chain).springs.back().to.particle, 20'000U);
}

}  // namespace
}  // namespace phasebox::scene
