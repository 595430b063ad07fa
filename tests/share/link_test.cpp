#include "share/link.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "base/file.hpp"
#include "share/html.hpp"
#include "share/packing.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::share {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

const std::string one_particle = "[[particle]]\nposition = [0, 1]\n";

auto is_refused(const char* words) { return ThrowsMessage<BadLink>(HasSubstr(words)); }

// Python's zlib and base64.urlsafe_b64encode made this of 'title = "¿ÿ~?"\n'.
TEST(Link, ReadsWhatAnotherProgramPacked) {
  EXPECT_EQ(read_fragment("#scene=K8ksyUlVsFVQOrT_8P46eyUuAA").text, "title = \"¿ÿ~?\"\n");
}

TEST(Link, ComesBackWhole) {
  for (const std::string& name : sim::builtin_scene_names()) {
    const Link link{.text = sim::open_builtin(name).text(),
                    .guests = {{"пружина.toml", one_particle}},
                    .slide = 12,
                    .embed = true,
                    .dark = false};
    const std::string fragment = fragment_of(link);
    EXPECT_EQ(read_fragment(fragment), link) << name;
    EXPECT_EQ(fragment.find_first_of("<>\"' %+/"), std::string::npos) << name;
  }
  EXPECT_EQ(read_fragment("#open=pendulum&utm=1&slide=2"), (Link{.builtin = "pendulum", .slide = 2}));
  EXPECT_EQ(read_fragment(""), Link{});
}

TEST(Link, SurvivesMail) {
  const std::string letters = packed(one_particle);
  for (const std::string& fragment :
       {"#scene%3D" + letters, "#scene=" + letters + "==", "#scene=" + letters + ").",
        "#scene=" + letters.substr(0, 9) + "%0D%0A%20" + letters.substr(9)}) {
    EXPECT_EQ(read_fragment(fragment).text, one_particle) << fragment;
  }
}

TEST(Link, SaysThatItIsCutShortWhereverItIsCut) {
  const std::string fragment = fragment_of({.text = sim::open_builtin("spiral").text()});
  for (std::size_t size = std::string("#scene=").size(); size < fragment.size(); ++size)
    EXPECT_THAT([&] { read_fragment(fragment.substr(0, size)); }, is_refused("cut short")) << size;
}

TEST(Link, RefusesDamage) {
  EXPECT_THAT([] { read_fragment("#scene=ab*cd"); }, is_refused("damaged"));
  EXPECT_THAT([] { read_fragment("#scene=______"); }, is_refused("damaged"));
  EXPECT_THAT([] { read_fragment("#scene=" + packed("a") + "AAAA"); }, is_refused("damaged"));
  for (const std::string slide : {"0", "-1", "2.5", "", "99999999999999999999999"})
    EXPECT_THAT([&] { read_fragment("#slide=" + slide); }, is_refused("count from 1")) << slide;
  for (const char* name : {"../kept/window.ini", "/a.toml", "..", ""})
    EXPECT_THAT([&] { read_fragment(fragment_of({.guests = {{name, "x"}}})); }, is_refused("name")) << name;
}

TEST(Link, HoldsNoMoreThanItsLimitInAll) {
  EXPECT_NO_THROW(check_size(Link{.text = std::string(most_link_bytes, ' ')}));
  EXPECT_THAT([] { check_size(Link{.text = std::string(most_link_bytes + 1, ' ')}); },
              is_refused("too long"));
  const std::string half(most_link_bytes / 2, ' ');
  const Link lecture{.text = half, .guests = {{"a.toml", half}}};
  EXPECT_THAT([&] { check_size(lecture); }, is_refused("too long"));

  const auto cloth = sim::checked_document("[[grid]]\nname = \"g\"\ncount = [1000, 501]\n", "cloth");
  EXPECT_THAT([&] { check_size(cloth.scene()); }, is_refused("501,000 particles"));
  for (const std::string& name : sim::builtin_scene_names())
    EXPECT_NO_THROW(check_size(sim::open_builtin(name).scene())) << name;
}

TEST(Link, CarriesTheScenesOfALectureButNotTheirFoldersOrTheNextLecture) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "private");
  folder.write("private/ball.toml", "title = \"Far\"\n" + one_particle);
  folder.write("ball.toml", "title = \"Near\"\n" + one_particle);
  folder.write("week-4.toml", one_particle);
  std::string lecture = "next = \"week-4.toml\"\n";
  for (const std::string named : {"private/ball.toml", "spiral", "ball.toml", "private/ball.toml"})
    lecture += "[[slide]]\ntitle = \"A\"\nscene = \"" + named + "\"\n";

  const Link link = link_to(sim::checked_document(lecture, folder.file("lecture.toml")));
  EXPECT_EQ(link.guests, (std::vector<Guest>{{"ball.toml", base::read_file(folder.file("private/ball.toml"))},
                                             {"scene-1.toml", base::read_file(folder.file("ball.toml"))}}));
  const scene::Document sent = sim::checked_document(link.text.value(), "sent");
  std::vector<std::string> named;
  for (const scene::Slide& slide : sent.scene().slides) named.push_back(slide.scene);
  EXPECT_THAT(named, testing::ElementsAre("ball.toml", "spiral", "scene-1.toml", "ball.toml"));
  EXPECT_EQ(sent.scene().next, "");

  std::filesystem::remove(folder.path() / "ball.toml");
  EXPECT_THROW(link_to(sim::checked_document(lecture, folder.file("lecture.toml"))), scene::Error);
}

TEST(Link, GoesOnlyToAPage) {
  const Link link{.builtin = "spiral"};
  EXPECT_EQ(address_of(link, ""), "#open=spiral");
  EXPECT_EQ(address_of(link, " https://example.org/my class/#old"),
            "https://example.org/my%20class/#open=spiral");
  EXPECT_THAT([&] { address_of(link, "javascript:alert(1)//"); }, is_refused("https://"));
}

TEST(Html, KeepsAScenesTextAsText) {
  const std::string title = R"(</title></script><b a="&">)";
  const Link link{.text = title};
  const std::string escaped = "&lt;/title&gt;&lt;/script&gt;&lt;b a=&quot;&amp;&quot;&gt; - Phasebox";
  EXPECT_EQ(page_with(R"(<title>x</title><script id="link" type="text/plain">#old</script>)", link, title),
            "<title>" + escaped + R"(</title><script id="link" type="text/plain">)" + fragment_of(link) +
                "</script>");
  const std::string frame = frame_code(link, "https://example.org/\"", title);
  EXPECT_THAT(frame, HasSubstr("src=\"https://example.org/%22" + fragment_of(link) + "&amp;embed\" title=\"" +
                               escaped));
  EXPECT_THAT(frame, Not(HasSubstr("<b")));
  EXPECT_THROW(page_with("<title>Not found</title>", link, title), std::runtime_error);
}

}  // namespace
}  // namespace phasebox::share
