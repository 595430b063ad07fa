#include "contest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "base/parallel.hpp"
#include "elements/registry.hpp"
#include "step/lane.hpp"

namespace phasebox::bench {
namespace {

class PhaseboxLane final : public Contestant {
 public:
  PhaseboxLane(const scene::Scene& scene, Threads threads)
      : lane_(elements::make_model(scene), scene.lanes.front()), threads_(threads) {}

  double timed_steps(int steps) override {
    std::optional<base::ThreadLimit> limit;
    if (threads_ == Threads::one) limit.emplace(1);
    return Contestant::timed_steps(steps);
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all(lane_.model().size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = lane_.position(i);
    for (const double value : lane_.state().variables) all.emplace_back(value);
    return all;
  }

 protected:
  void step() override {
    if (!lane_.step()) throw std::runtime_error(lane_.state().message);
  }

 private:
  step::Lane lane_;
  Threads threads_;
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

std::unique_ptr<Contestant> phasebox_lane(const scene::Scene& scene, Threads threads) {
  return std::make_unique<PhaseboxLane>(scene, threads);
}

std::string duration(double seconds) {
  return seconds < 1e-5 ? fmt::format("{:.0f} ns", seconds * 1e9) : fmt::format("{:.3g} ms", seconds * 1e3);
}

std::vector<double> median_steps(const std::vector<Contestant*>& contestants, const Rules& rules) {
  std::vector<std::vector<double>> times(contestants.size());
  for (int round = 0; round < rules.rounds; ++round) {
    for (std::size_t k = 0; k < contestants.size(); ++k)
      times[k].push_back(contestants[k]->timed_steps(rules.steps) / rules.steps);
  }
  std::vector<double> medians(times.size());
  for (std::size_t k = 0; k < times.size(); ++k) medians[k] = quantile(times[k], 0.5);
  return medians;
}

void race(std::string_view work, const scene::Scene& scene, std::string_view peer_name,
          const std::unique_ptr<Contestant>& peer, const Rules& rules, double tolerance) {
  if (!peer) {
    fmt::print("{:<44} skipped: {} is not installed\n", work, peer_name);
    return;
  }
  const auto one = phasebox_lane(scene, Threads::one);
  const auto all = phasebox_lane(scene, Threads::all);
  const std::vector<Contestant*> contestants{one.get(), peer.get(), all.get()};
  const std::vector<Vec3> start = one->positions();
  for (Contestant* each : contestants) each->timed_steps(rules.steps_to_compare);
  const std::vector<Vec3> end = one->positions();
  if (end != all->positions()) throw std::runtime_error("the result depends on the number of threads");
  const double difference =
      quantile(distances(end, peer->positions()), rules.agreeing_share) / quantile(distances(start, end), 1);

  const std::vector<double> times = median_steps(contestants, rules);
  fmt::print("{:<44} {:>9}  {:>9} {:5.2f}x   all cores {:>9} {:5.2f}x   differ by {:.0e} from {} {}\n", work,
             duration(times[0]), duration(times[1]), times[1] / times[0], duration(times[2]),
             times[1] / times[2], difference, peer_name, peer->version());
  if (!(difference <= tolerance)) throw std::runtime_error("the results do not agree");
}

void growth(std::string_view work, const scene::Scene& small, const scene::Scene& large, int steps) {
  fmt::print("{:<44}", work);
  for (const Threads threads : {Threads::one, Threads::all}) {
    const std::vector<double> times = median_steps(
        {phasebox_lane(small, threads).get(), phasebox_lane(large, threads).get()}, {.steps = steps});
    fmt::print(" {}{:>9} to {:>9} {:5.1f} times", threads == Threads::all ? "  all cores " : "",
               duration(times[0]), duration(times[1]), times[1] / times[0]);
  }
  fmt::print("\n");
}

}  // namespace phasebox::bench
