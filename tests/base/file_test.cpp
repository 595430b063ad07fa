// .ci/ports runs these under wine too.

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <thread>
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "support/scratch_folder.hpp"

namespace phasebox::base {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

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

TEST(File, ClearsWhatAKilledProgramLeftButNotWhatAnotherIsWriting) {
  const ScratchFolder folder;
  folder.write("mine.tmp", "kept");
  folder.write(".phasebox-1f.lock", "");
  folder.write(".phasebox-1f.tmp", "half a film");
  AtomicFile slow(folder.file("slow.csv"));
  slow.write("rows");
  write_file(folder.file("quick.csv"), "row");
  slow.commit();
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("mine.tmp", "quick.csv", "slow.csv"));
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

TEST(File, AFolderFromTheEnvironmentKeepsItsLetters) {
#ifdef _WIN32
  _wputenv_s(L"PHASEBOX_TEST_FOLDER", L"Ученик 学生");
#else
  setenv("PHASEBOX_TEST_FOLDER", "Ученик 学生", 1);
#endif
  EXPECT_EQ(to_utf8(path_in_environment("PHASEBOX_TEST_FOLDER").value_or("")), "Ученик 学生");
  EXPECT_FALSE(path_in_environment("PHASEBOX_TEST_UNSET"));
}

#ifdef _WIN32

/// Opens a file as another program would, and lets others do only what `sharing` says.
std::shared_ptr<void> held_open(const std::string& path, DWORD sharing) {
  return {CreateFileW(to_path(path).c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr),
          CloseHandle};
}

TEST(File, OneThatAnotherProgramHoldsIsSaidAndKept) {
  const ScratchFolder folder;
  const std::string path = folder.write("run.csv", "old");
  for (const DWORD sharing : {FILE_SHARE_READ, FILE_SHARE_READ | FILE_SHARE_WRITE}) {
    const auto held = held_open(path, sharing);
    EXPECT_THAT([&] { write_file(path, "new"); }, ThrowsMessage<FileError>(HasSubstr("another program")));
    EXPECT_EQ(read_file(path), "old");
    EXPECT_THAT(folder.names(), ElementsAre("run.csv"));
  }
}

TEST(File, OneThatIsHeldForAMomentIsSaved) {
  const ScratchFolder folder;
  const std::string path = folder.write("scene.toml", "old");
  const std::jthread scanner([held = held_open(path, FILE_SHARE_READ)]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    held.reset();
  });
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
}

TEST(File, AReadOnlyFileIsSaidAndKept) {
  const ScratchFolder folder;
  const std::string path = folder.write("scene.toml", "old");
  SetFileAttributesW(to_path(path).c_str(), FILE_ATTRIBUTE_READONLY);
  // Under wine root may write anything.
  if (std::ofstream(to_path(path), std::ios::app)) GTEST_SKIP();
  EXPECT_THAT([&] { write_file(path, "new"); }, ThrowsMessage<FileError>(HasSubstr("read-only")));
  EXPECT_EQ(read_file(path), "old");
}

#else

namespace fs = std::filesystem;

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
