#pragma once

// Work that goes on beside the window. On the desktop it has a thread. A web page has none to give, so there
// it takes turns with the window, and is set aside wherever it calls give_way().

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

namespace phasebox::base {

class Background {
 public:
  /// How long until the next turn; none to rest until woken.
  using Pause = std::optional<std::chrono::milliseconds>;
  static constexpr Pause at_once = std::chrono::milliseconds(0);

  /// `turn` does a piece of the work, and must not throw. It is first called after wake().
  explicit Background(std::function<Pause()> turn);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  /// Waits for a turn that has begun.
  ~Background();

  /// Asks for a turn, and returns at once.
  void wake();

  /// Returns when it rests. False if it is still at work after `patience`.
  bool wait_for(std::chrono::milliseconds patience);
  void wait() {
    while (!wait_for(std::chrono::seconds(1))) {
    }
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Long work calls this often. Other work may run meanwhile on the same thread, so the caller must hold no
/// lock and rely on no thread_local.
void give_way();

}  // namespace phasebox::base
