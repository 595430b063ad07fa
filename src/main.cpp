#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>
#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "app/app.hpp"
#include "base/path.hpp"
#include "cli/cli.hpp"
#include "ui/export/drawing.hpp"

namespace {

int run(const std::vector<std::string>& words) {
  using namespace phasebox;
  const bool terminal = isatty(fileno(stderr)) != 0;
  cli::Host host{.out = std::cout,
                 .err = std::cerr,
                 .show_progress = terminal,
                 .keyboard = terminal && isatty(fileno(stdin)) != 0 ? &std::cin : nullptr,
                 .open_window = app::run,
                 .shot = app::shot,
                 .with_graphics = app::with_graphics,
                 .picture = [](const sim::Frame& frame, scene::View& view, int width, int height) {
                   return ui::exported_picture(frame, view, width, height);
                 }};
  return cli::run(words, host);
}

}  // namespace

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
  SetConsoleOutputCP(CP_UTF8);
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(phasebox::base::to_utf8(argv[i]));
  return run(words);
}
#else
int main(int argc, char** argv) {
  // A packaged libX11 looks for its keyboard tables where it was built. Without them only ASCII can be typed.
  constexpr const char* keyboard_tables = "/usr/share/X11/locale";
  if (access(keyboard_tables, R_OK) == 0) setenv("XLOCALEDIR", keyboard_tables, 0);
  return run({argv + 1, argv + argc});
}
#endif
