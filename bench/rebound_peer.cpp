// REBOUND's C library, through the Python package that carries it.

#include <fmt/format.h>

#include <fstream>

#include "program_peer.hpp"

namespace phasebox::bench {
namespace {

class Rebound final : public ProgramPeer {
 public:
  Rebound(const scene::Scene& scene, double constant, double softening)
      : command_(fmt::format("OMP_NUM_THREADS=1 python '{}' {} {} {}", PHASEBOX_REBOUND_SCRIPT, constant,
                             softening, scene.lanes.front().dt)) {
    std::ofstream bodies(file("bodies"));
    for (const scene::Particle& body : scene.particles) {
      bodies << fmt::format("{} {} {} {} {} {} {}\n", body.mass, body.position.x, body.position.y,
                            body.position.z, body.velocity.x, body.velocity.y, body.velocity.z);
    }
  }

  double timed_steps(int steps) override {
    const std::string output = run(fmt::format("{} {}", command_, steps));
    version_ = after("version ", output);
    return std::stod(after("seconds ", output));
  }

  std::string version() const override { return version_; }

 private:
  std::string command_;
  std::string version_;
};

}  // namespace

std::unique_ptr<Contestant> rebound_leapfrog(const scene::Scene& scene, double constant, double softening) {
  if (!succeeds("python -c 'import rebound' 2> /dev/null")) return nullptr;
  return std::make_unique<Rebound>(scene, constant, softening);
}

}  // namespace phasebox::bench
