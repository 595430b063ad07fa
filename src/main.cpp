#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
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

phasebox::cli::Host host_writing_to(std::ostream& err) {
  using namespace phasebox;
  const bool terminal = isatty(fileno(stderr)) != 0;
  return {.out = std::cout,
          .err = err,
          .show_progress = terminal,
          .keyboard = terminal && isatty(fileno(stdin)) != 0 ? &std::cin : nullptr,
          .open_window = app::run,
          .shot = app::shot,
          .with_graphics = app::with_graphics,
          .picture = [](const sim::Frame& frame, scene::View& view, int width,
                        int height) { return ui::exported_picture(frame, view, {}, width, height); },
          .page = app::read_page};
}

}  // namespace

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
  SetConsoleOutputCP(CP_UTF8);
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(phasebox::base::to_utf8(argv[i]));
  // A double click gives the program a console of its own, which ends with it, and ends it if closed.
  DWORD process = 0;
  const bool own_console = isatty(fileno(stderr)) != 0 && GetConsoleProcessList(&process, 1) == 1;
  std::ostringstream complaints;
  phasebox::cli::Host host = host_writing_to(own_console ? complaints : std::cerr);
  host.open_window = [own_console](const phasebox::sim::Setup& setup) {
    if (own_console) FreeConsole();
    phasebox::app::run(setup);
  };
  const int status = phasebox::cli::run(words, host);
  if (own_console && status != 0)
    MessageBoxW(nullptr, phasebox::base::to_path(complaints.str()).c_str(), L"Phasebox", MB_ICONERROR);
  return status;
}
#else
int main(int argc, char** argv) {
  // A packaged libX11 looks for its keyboard tables where it was built. Without them only ASCII can be typed.
  constexpr const char* keyboard_tables = "/usr/share/X11/locale";
  if (access(keyboard_tables, R_OK) == 0) setenv("XLOCALEDIR", keyboard_tables, 0);
  phasebox::cli::Host host = host_writing_to(std::cerr);
  return phasebox::cli::run(std::vector<std::string>(argv + 1, argv + argc), host);
}
#endif
