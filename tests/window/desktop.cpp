#include "window/desktop.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace phasebox::test {

Process::Process(const std::vector<std::string>& words) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe for " + words[0]);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  output_ = ends[0];
  if (error == 0) return;
  close(output_);
  throw std::runtime_error("cannot start " + words[0] +
                           "; the window's tests need the packages xvfb and xdotool");
}

Process::~Process() {
  signal(SIGTERM);
  wait();
  close(output_);
}

std::string Process::read(char end) const {
  std::string text;
  for (char c = 0; ::read(output_, &c, 1) == 1 && c != end;) text += c;
  return text;
}

int Process::wait() {
  int status = 0;
  if (id_ == 0 || waitpid(std::exchange(id_, 0), &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

void use_virtual_display() {
  // With -terminate it also ends if the tests crash, some seconds after its last client has gone.
  static const Process server(
      {"Xvfb", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-terminate", "60"});
  static const std::string display = [] {
    std::string line = server.read('\n');
    while (line.find_first_not_of("0123456789") != std::string::npos) line = server.read('\n');
    if (line.empty()) throw std::runtime_error("Xvfb did not start");
    return ":" + line;
  }();
  setenv("DISPLAY", display.c_str(), 1);
  setenv("SDL_VIDEODRIVER", "x11", 1);
  unsetenv("WAYLAND_DISPLAY");
}

std::string xdotool(std::vector<std::string> words) {
  use_virtual_display();
  words.insert(words.begin(), "xdotool");
  Process process(words);
  std::string output = process.read();
  if (process.wait() != 0) throw std::runtime_error("xdotool " + words[1] + " failed: " + output);
  return output;
}

}  // namespace phasebox::test
