#pragma once

// The tests' own X server, and the programs that they start.

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace phasebox::test {

/// A program found on the PATH. It is killed if it is still running when this ends.
class Process {
 public:
  /// What it writes to standard output and standard error is kept for `read`.
  explicit Process(const std::vector<std::string>& words);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Up to and without the character `end`, or else everything until the program ends.
  std::string read(char end = '\0') const;

  /// Its exit status, or -1 after a signal.
  int wait();
  void signal(int number) const;

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

/// Starts Xvfb at the first call, and points DISPLAY at it. It ends with the tests.
void use_virtual_display();

/// Runs xdotool on that display, and returns what it printed. Throws if it fails.
std::string xdotool(std::vector<std::string> words);

/// Drops a file on an X window as a file manager does, calling `pump` to let the window answer.
void drop_file(std::uint32_t target, const std::string& path, const std::function<void()>& pump);

}  // namespace phasebox::test
