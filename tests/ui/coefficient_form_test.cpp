#include <gmock/gmock.h>

#include "scene/multistep.hpp"
#include "ui/headless.hpp"
#include "ui/lab/method_draft.hpp"

namespace phasebox::ui {
namespace {

TEST(CoefficientForm, ChangesAMultistepMethodAndMakesAnother) {
  Headless window("root-condition");
  window.perform("Write a method");
  EXPECT_TRUE(window.find("Findings: Order 3 but not zero-stable"));
  window.fill("n 1", "-1");
  window.fill("n 2", "0");
  window.fill("n + 1 1", "0");
  window.fill("n + 1 2", "4/2");
  EXPECT_TRUE(window.find("Findings: Order 2"));
  window.click("Race it");
  EXPECT_THAT(scene::multisteps_of(*window.frame().scene),
              testing::ElementsAre(scene::Multistep{"order-3", {-1, 0, 1}, {0, 2, 0}, "exact"}));

  window.click("Templates");
  window.click("Multistep: BDF3 (implicit)");
  window.click("Add a step");
  window.click("Race it");
  EXPECT_EQ(window.frame().lanes.back().method->order, 3);
  const std::vector<MethodDraft> drafts = own_methods(window.frame().setup.document);
  EXPECT_EQ(drafts.at(0).cells[1][1], "4/2");
  EXPECT_EQ(drafts_in(texts_of(drafts)), drafts);
}

}  // namespace
}  // namespace phasebox::ui
