#include "contest.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "elements/registry.hpp"
#include "sim/lane.hpp"

namespace phasebox::bench {
namespace {

class PhaseboxLane final : public Contestant {
 public:
  explicit PhaseboxLane(const scene::Scene& scene)
      : lane_(elements::make_model(scene), scene.lanes.front()) {}

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all(lane_.model().size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = lane_.position(i);
    return all;
  }

 protected:
  void step() override {
    if (!lane_.step()) throw std::runtime_error(lane_.state().message);
  }

 private:
  sim::Lane lane_;
};

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

std::vector<double> distances(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  std::vector<double> result(std::min(a.size(), b.size()));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = glm::distance(a[i], b[i]);
  return result;
}

}  // namespace

double Contestant::timed_steps(int steps) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < steps; ++i) step();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::unique_ptr<Contestant> phasebox_lane(const scene::Scene& scene) {
  return std::make_unique<PhaseboxLane>(scene);
}

Result contest(Contestant& ours, Contestant& theirs, const Rules& rules) {
  const std::vector<Vec3> start = ours.positions();
  ours.timed_steps(rules.steps_to_compare);
  theirs.timed_steps(rules.steps_to_compare);
  const double moved = quantile(distances(start, ours.positions()), 1);
  const double apart = quantile(distances(ours.positions(), theirs.positions()), rules.agreeing_share);

  std::vector<double> our_times;
  std::vector<double> their_times;
  for (int round = 0; round < rules.rounds; ++round) {
    our_times.push_back(ours.timed_steps(rules.steps) / rules.steps);
    their_times.push_back(theirs.timed_steps(rules.steps) / rules.steps);
  }
  return {quantile(our_times, 0.5), quantile(their_times, 0.5), apart / moved};
}

}  // namespace phasebox::bench
