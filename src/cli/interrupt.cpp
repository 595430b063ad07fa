#include "cli/interrupt.hpp"

#include <csignal>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "base/file.hpp"

namespace phasebox::cli {
namespace {

void leave(int signal) {
  base::AtomicFile::abandon_all();
  constexpr std::string_view message = "\nphasebox: interrupted\n";
  [[maybe_unused]] const auto written = write(2, message.data(), message.size());
  // A shell stops a loop of runs only if the program died of the signal.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

CleanInterrupts::CleanInterrupts() {
  handle(SIGINT, leave);
  handle(SIGTERM, leave);
#ifndef _WIN32
  handle(SIGHUP, leave);
  handle(SIGXFSZ, SIG_IGN);  // A file size quota is then a failed write, like a full disk.
#endif
}

CleanInterrupts::~CleanInterrupts() {
  for (const auto& [signal, handler] : before_) std::signal(signal, handler);
}

void CleanInterrupts::handle(int signal, Handler handler) {
  before_.emplace_back(signal, std::signal(signal, handler));
  if (before_.back().second == SIG_IGN) std::signal(signal, SIG_IGN);  // as nohup asks
}

}  // namespace phasebox::cli
