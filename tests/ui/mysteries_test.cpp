#include <gmock/gmock.h>

#include "base/file.hpp"
#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

TEST(Mysteries, AreSavedSealedAndRevealedOnlyByTheirWord) {
  const ScratchFolder folder;
  const std::string file = folder.write("homework.toml", R"(simulation = { methods = ["yoshida4", "euler"] }
variable = [{ name = "q", value = 1, acceleration = "-q" }]
)");
  {
    Headless teacher(file);
    teacher.perform("Hide this method");
    teacher.draw(2);
    teacher.fill("Mystery/Word", "Otter");
    teacher.perform("Save");
  }
  EXPECT_THAT(base::read_file(file), testing::Not(testing::HasSubstr("yoshida")));

  Headless student(file);
  const auto lane = [&] { return student.frame().lanes[0].settings; };
  EXPECT_EQ(lane().method, "yoshida4");
  student.perform("Reveal the methods");
  student.draw(2);
  student.click("Mystery/Reveal");
  student.fill("Mystery/Word", "beaver");
  EXPECT_TRUE(lane().mystery);
  student.fill("Mystery/Word", " otter");
  EXPECT_FALSE(lane().mystery);
  student.perform("Save");
  EXPECT_THAT(base::read_file(file), testing::HasSubstr("yoshida4"));
}

TEST(Mysteries, AreNotGivenAwayByASlideThatAStudentAdds) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("homework.toml", "variable = [{ name = 'q', value = 1, rate = '-q' }]\n");
  {
    Headless teacher(file);
    teacher.perform("Hide this method");
    teacher.draw(2);
    teacher.fill("Mystery/Word", "otter");
    teacher.perform("Save");
  }
  Headless student(
      folder.write("mine.toml", base::read_file(file) + "[[slide]]\nquestion = 'Which?'\nanswer = 'This'\n"));
  student.perform("Next slide");
  student.perform("Next slide");
  EXPECT_TRUE(student.frame().lanes[0].settings.mystery);
}

}  // namespace
}  // namespace phasebox::ui
