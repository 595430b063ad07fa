// XPPAUT, which reads its equations as text too. It has no clock of its own, so a run of one step is timed as
// well, and taken off.

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <regex>

#include "program_peer.hpp"

namespace phasebox::bench {
namespace {

class Xppaut final : public ProgramPeer {
 public:
  explicit Xppaut(const scene::Scene& scene) : dt_(scene.lanes.front().dt) {
    for (const scene::Parameter& parameter : scene.parameters)
      model_ += fmt::format("par {}={}\n", parameter.name, parameter.value);
    std::string velocities;
    for (const scene::Variable& variable : scene.variables) {
      const std::string& name = variable.name;
      model_ +=
          fmt::format("{0}'={1}\ninit {0}={2}\n", name, variable.rate.value_or(name + "_v"), variable.value);
      if (variable.acceleration)
        velocities +=
            fmt::format("{0}_v'={1}\ninit {0}_v={2}\n", name, *variable.acceleration, variable.velocity);
    }
    model_ = std::regex_replace(model_ + velocities, std::regex(R"(\.v\b)"), "_v");
  }

  double timed_steps(int steps) override {
    const double starting_up = seconds_for(1);
    return seconds_for(steps) - starting_up;
  }

  /// The second row, without its time.
  std::vector<Vec3> positions() override {
    std::ifstream table(file("output.dat"));
    std::string first_row;
    double value = 0;
    std::getline(table, first_row) >> value;
    std::vector<Vec3> all;
    while (table >> value) all.emplace_back(value);
    return all;
  }

  std::string version() const override { return version_; }

 private:
  double seconds_for(int steps) {
    std::ofstream(file("model.ode")) << model_
                                     << fmt::format("@ meth=rk4,dt={},total={},nout={},bounds=1e9\ndone\n",
                                                    dt_, steps * dt_, steps);
    const auto start = std::chrono::steady_clock::now();
    version_ = after("XPPAUT ", run("xppaut model.ode -silent")).substr(0, 4);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  double dt_;
  std::string model_;
  std::string version_;
};

}  // namespace

std::unique_ptr<Contestant> xppaut_rk4(const scene::Scene& scene) {
  return succeeds("command -v xppaut > /dev/null") ? std::make_unique<Xppaut>(scene) : nullptr;
}

}  // namespace phasebox::bench
