// What the released window left in the user's folder is still read.

#include <gmock/gmock.h>

#include "sim/open.hpp"
#include "support/scratch_folder.hpp"
#include "ui/editor/recovery.hpp"
#include "ui/settings.hpp"

namespace phasebox::ui {
namespace {

TEST(Released, ItsSettingsAreRead) {
  const Settings settings = load_settings("tests/released/0.1.0/home");
  EXPECT_FALSE(settings.dark);
  EXPECT_FLOAT_EQ(settings.text_scale, 1.1F);
  EXPECT_EQ(settings.window_width, 1600);
  EXPECT_EQ(settings.window_height, 900);
}

TEST(Released, ItsUnsavedWorkIsRecoveredWhole) {
  const ScratchFolder folder;
  std::filesystem::copy("tests/released/0.1.0/home", folder.path(), std::filesystem::copy_options::recursive);
  const UnsavedWork work = Recovery::left_behind(folder.path()).value().read().value();
  EXPECT_EQ(work.path, "/home/student/mine.toml");
  EXPECT_THAT(work.text, testing::StartsWith("format = 1\n"));
  EXPECT_EQ(sim::checked_document(work.text, "mine.toml").scene().particles.at(1).position,
            Vec3(5.2, 2.4, 0));
}

TEST(Released, TheSecondReleasesSettingsAreRead) {
  const Settings settings = load_settings("tests/released/0.2.0/home");
  EXPECT_FALSE(settings.dark);
  EXPECT_FLOAT_EQ(settings.text_scale, 1.1F);
  EXPECT_FLOAT_EQ(settings.left_width, 320);
  EXPECT_TRUE(settings.unfolded.method);
}

TEST(Released, TheSecondReleasesUnsavedWorkIsRecoveredWhole) {
  const ScratchFolder folder;
  std::filesystem::copy("tests/released/0.2.0/home", folder.path(), std::filesystem::copy_options::recursive);
  const UnsavedWork work = Recovery::left_behind(folder.path()).value().read().value();
  EXPECT_EQ(work.path, "/home/student/window-built.toml");
  EXPECT_EQ(work.fingerprint, fingerprint_of("tests/released/0.2.0/scenes/window-built.toml"));
  EXPECT_EQ(sim::checked_document(work.text, "mine.toml").scene().particles.at(4).position,
            Vec3(1.3, 1.8, 0));
}

}  // namespace
}  // namespace phasebox::ui
