#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "base/csv.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::base {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Number, ReadsWhatPeopleType) {
  for (const char* half : {"0.5", ".5", "0,5", ",5", "+0.5", " 5e-1 ", "5E−1", "\u00A00,500"}) {
    EXPECT_EQ(parse_number(half), 0.5) << half;
  }
  EXPECT_EQ(parse_number("−2,5"), -2.5);
  EXPECT_EQ(parse_number("5."), 5);
}

TEST(Number, RefusesWhatCouldBeMisread) {
  for (const char* text :
       {"", "-", ".", "1,000", "1,000.5", "1.000,5", "1 000", "2x", "--1", "nan", "inf", "1e999", "0x10"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Number, FormatsAndReadsBack) {
  for (const double value : {0.1, 1.0 / 3, -1e-300, 1.7976931348623157e308, 4.9e-324, 123456789012345678.0}) {
    EXPECT_EQ(parse_number(format_number(value)), value);
  }
  EXPECT_EQ(format_digits(1.0 / 3, 3), "0.333");
  EXPECT_EQ(format_digits(1.5e-7), "1.5e-7");
  EXPECT_EQ(format_digits(2e100), "2e100");
  EXPECT_EQ(format_digits(-0.0), "0");
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(1234567), "1,234,567");
}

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

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_text("euler"), "euler");
  EXPECT_EQ(csv_text("Euler, \"small\""), R"("Euler, ""small""")");
  for (const std::string formula : {"=1+1", "+1", "-1", "@x", " =1"})
    EXPECT_EQ(csv_text(formula), "'" + formula);
  EXPECT_EQ(csv_number(-0.1), "-0.1");
  EXPECT_EQ(csv_number(NAN), "");
}

TEST(File, AppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::string path = folder.write("сцена.toml", "old");
  {
    AtomicFile file(path);
    file.write("abandoned");
    EXPECT_EQ(read_file(path), "old");
  }
  EXPECT_EQ(read_file(path), "old");
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
  EXPECT_THAT(folder.names(), ElementsAre("сцена.toml"));
}

TEST(File, SaysWhyItFails) {
  const ScratchFolder folder;
  const std::string big = folder.write("big", std::string((1 << 20) + 1, 'x'));
  EXPECT_THAT([&] { read_file(big, 1 << 20); }, ThrowsMessage<FileError>(HasSubstr("the limit is 1 MB")));
  EXPECT_THAT([&] { read_file(folder.file("")); }, ThrowsMessage<FileError>(HasSubstr("a folder")));
  EXPECT_THAT([&] { write_file(folder.file(""), ""); }, ThrowsMessage<FileError>(HasSubstr("a folder")));
  EXPECT_THAT([&] { write_file(folder.file("no/x"), ""); },
              ThrowsMessage<FileError>(HasSubstr("does not exist")));
}

#ifndef _WIN32

TEST(File, KeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const std::string real = folder.write("real", "old");
  constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(real, mine);
  fs::create_symlink("real", folder.file("link"));
  write_file(folder.file("link"), "new");
  EXPECT_TRUE(fs::is_symlink(folder.file("link")));
  EXPECT_EQ(read_file(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), mine);
}

TEST(File, RunningOutOfRoomKeepsTheOldFile) {
  const ScratchFolder folder;
  const std::string path = folder.write("scene.toml", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  for (const std::size_t size : {200U, 200'000U}) {  // The first fails only when it is flushed.
    EXPECT_THROW(write_file(path, std::string(size, 'x')), FileError);
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_THAT(folder.names(), ElementsAre("scene.toml"));
}

TEST(File, AReadOnlyFolderOrFileIsSaidAndKept) {
  const ScratchFolder folder;
  const std::string path = folder.write("scene.toml", "old");
  constexpr fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  for (const fs::path& locked : {folder.path(), fs::path(path)}) {
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(path, fs::perms::all);
    fs::permissions(locked, writing, fs::perm_options::remove);
    const bool was_root = geteuid() == 0 && seteuid(65534) == 0;  // Nothing is read-only to root.
    EXPECT_THAT([&] { write_file(path, "new"); }, ThrowsMessage<FileError>(HasSubstr("read-only")));
    ASSERT_TRUE(!was_root || seteuid(0) == 0);
    EXPECT_EQ(read_file(path), "old");
  }
}

#endif

}  // namespace
}  // namespace phasebox::base
