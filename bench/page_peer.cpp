// A lane as the web page has it, run by Node, whose engine is Chromium's. See page_lane.cpp.

#include <fmt/format.h>

#include <fstream>

#include "program_peer.hpp"

namespace phasebox::bench {
namespace {

constexpr std::string_view root = PHASEBOX_ROOT;

class Page final : public ProgramPeer {
 public:
  explicit Page(const std::string& text) { std::ofstream(file("scene.toml")) << text; }

  double timed_steps(int steps) override {
    const std::string output = run(fmt::format(
        "'{0}/.conda/web/bin/node' '{0}/build/web/web/page_lane.js' {1} < scene.toml", root, steps));
    std::ofstream(file("positions")) << output;
    return std::stod(after("seconds ", output));
  }
};

}  // namespace

std::unique_ptr<Contestant> page_lane(const std::string& text) {
  return std::filesystem::exists(fmt::format("{}/build/web/web/page_lane.js", root))
             ? std::make_unique<Page>(text)
             : nullptr;
}

}  // namespace phasebox::bench
