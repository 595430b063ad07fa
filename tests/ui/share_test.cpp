#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "share/link.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

std::string copied_link(Headless& window) {
  window.click("Share/Copy the link");
  return ImGui::GetClipboardText();
}

TEST(Share, GivesTheSceneAsItStandsAndRemembersTheSite) {
  const ScratchFolder folder;
  {
    Headless window("spiral");
    window.ws().sharing.folder = folder.path();
    window.ws().run.send(sim::SetStep{0, 0.037});
    window.draw(2);
    window.click("Share");
    window.fill("Share/Site", "https://example.edu/p.html");
    const std::string link = copied_link(window);
    EXPECT_THAT(link, testing::StartsWith("https://example.edu/p.html#scene="));
    const std::string text = share::read_fragment(link.substr(link.find('#'))).text.value();
    EXPECT_EQ(sim::checked_document(text, "shared").scene().lanes.at(0).dt, 0.037);
  }
  Headless window("lesson-euler");
  window.ws().sharing.folder = folder.path();
  window.ws().parts.show_slide(2);
  window.draw(2);
  window.perform("Share...");
  EXPECT_THAT(copied_link(window), testing::MatchesRegex("https://example.edu/p.html#scene=.*&slide=3"));
}

TEST(Share, SaysWhyThereIsNoPage) {
  Headless window("spiral");
  window.ws().sharing.page = []() -> std::string { throw std::runtime_error("build it"); };
  window.perform("Share...");
  window.click("Share/Save as a web page...");
  EXPECT_EQ(window.ws().notices.list.at(0).text, "Not shared: build it");
}

}  // namespace
}  // namespace phasebox::ui
