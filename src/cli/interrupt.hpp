#pragma once

#include <utility>
#include <vector>

namespace phasebox::cli {

/// While it lives, Ctrl-C ends the program at once, however long the present step would take,
/// and leaves no half-written file.
class CleanInterrupts {
 public:
  CleanInterrupts();
  ~CleanInterrupts();
  CleanInterrupts(const CleanInterrupts&) = delete;
  CleanInterrupts& operator=(const CleanInterrupts&) = delete;

 private:
  using Handler = void (*)(int);

  void handle(int signal, Handler handler);

  std::vector<std::pair<int, Handler>> before_;
};

}  // namespace phasebox::cli
