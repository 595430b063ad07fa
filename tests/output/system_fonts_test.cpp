#include "output/system_fonts.hpp"

#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"

namespace phasebox::output {
namespace {

TEST(Fonts, FindsTheFileThatHoldsAScript) {
  const ScratchFolder cache;
  const std::string places = "<fontconfig><dir>" PHASEBOX_FONT_DIR "</dir><cachedir>" + cache.file("fonts") +
                             "</cachedir></fontconfig>";
  const auto georgian = fonts_covering({U'\u10D0', U'\u10D1'}, places.c_str());
  ASSERT_EQ(georgian.size(), 1);
  EXPECT_EQ(georgian[0].filename(), "DejaVuSans.ttf");
  EXPECT_TRUE(fonts_covering({U'\u632F'}, places.c_str()).empty());
  EXPECT_TRUE(fonts_covering({U'a'}, "<fontconfig><dir>/no such folder</dir></fontconfig>").empty());
}

}  // namespace
}  // namespace phasebox::output
