// Each Background is a coroutine with a stack of its own. web/src/scheduler.ts decides whose turn it is.

#include "base/background.hpp"

#include <emscripten.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/browser/page.hpp"

// The scheduler puts its own functions in the place of these, since only a direct import can suspend.
// clang-format off
EM_JS(int, phasebox_slice_is_over, (), {})
EM_JS(void, phasebox_suspend, (), {})
EM_JS(void, phasebox_wait, (const void* task, double milliseconds), {})
// clang-format on

namespace phasebox::base {
namespace {

using Turn = std::function<Background::Pause()>;

/// As large as a thread's. Only the part that is used takes memory.
struct alignas(16) Stack {
  std::byte bytes[std::size_t{8} << 20];
};

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

struct Background::State {
  Turn turn;
  std::unique_ptr<Stack> stack;
  emscripten::val scheduler = page_object("scheduler");
};

/// Returns the pause in milliseconds, or -1.
extern "C" EMSCRIPTEN_KEEPALIVE double phasebox_turn(const Turn* turn) {
  const Background::Pause pause = (*turn)();
  return pause ? static_cast<double>(pause->count()) : -1;
}

Background::Background(Turn turn) : state_(std::make_unique<State>(std::move(turn))) {}

Background::~Background() {
  state_->scheduler.call<void>("close", address(&state_->turn));
  wait();
  state_->scheduler.call<void>("forget", address(&state_->turn));
}

void Background::wake() {
  if (!state_->stack) state_->stack = std::make_unique_for_overwrite<Stack>();
  state_->scheduler.call<void>("wake", address(&state_->turn), address(state_->stack.get() + 1));
}

bool Background::wait_for(std::chrono::milliseconds patience) {
  const auto rests = [this] { return state_->scheduler.call<bool>("rests", address(&state_->turn)); };
  if (!rests()) phasebox_wait(&state_->turn, static_cast<double>(patience.count()));
  return rests();
}

void give_way() {
  if (phasebox_slice_is_over() != 0) phasebox_suspend();
}

}  // namespace phasebox::base
