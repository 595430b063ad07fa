#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/running.hpp"
#include "share/link.hpp"
#include "sim/open.hpp"

namespace phasebox::cli {
namespace {

TEST(LinkCommand, PrintsTheSceneAndWhereToBegin) {
  EXPECT_EQ(share::read_fragment(run_words({"link", "lesson-euler", "--slide", "2", "--embed"}).out),
            (share::Link{.text = sim::open_builtin("lesson-euler").text(), .slide = 2, .embed = true}));
  EXPECT_THAT(run_words({"link", "--site", "https://example.edu/"}).out,
              testing::StartsWith("https://example.edu/#scene="));
  EXPECT_EQ(run_words({"link", "lesson-euler", "--slide", "99"}).status, 2);
  EXPECT_EQ(run_words({"link", "spiral", "--slide", "1"}).err,
            "phasebox: --slide: the scene has no slides\n");
}

TEST(PageCommand, WritesTheLinkIntoThePage) {
  std::ostringstream out;
  Host host{.out = out, .err = out, .page = [] {
              return R"(<title></title><script id="link" type="text/plain"></)";
            }};
  EXPECT_EQ(run(std::vector<std::string>{"page", "spiral", "--out", "-"}, host), 0);
  const std::string link = run_words({"link", "spiral"}).out;
  EXPECT_THAT(out.str(), testing::HasSubstr(">" + link.substr(0, link.size() - 1) + "</"));
}

}  // namespace
}  // namespace phasebox::cli
