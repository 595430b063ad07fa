#pragma once

#include <optional>
#include <vector>

#include "sim/exact.hpp"
#include "sim/stage.hpp"
#include "sim/track.hpp"

namespace phasebox::sim {

/// What the lanes should have done: the scene's exact solution, else a very tight run. A second, looser run
/// goes with it. In chaos the two part, and from then on neither can be trusted.
class Reference {
 public:
  struct Saved {
    std::vector<Track::Saved> runs;
    std::optional<double> unreliable_from;
  };

  /// From where `parent` is now.
  Reference(const Stage& stage, std::optional<std::uint32_t> focus, Track& parent);
  Reference(const Stage& stage, std::optional<std::uint32_t> focus, const Saved& saved, Recording recording);

  /// Takes a step towards t, landing on it at the last. False if there was none to take.
  bool step_towards(double t);

  /// Notes how far a track is from the reference, if both are at the same time.
  void measure(Track& track);

  void recast(const Stage& stage, std::optional<std::uint32_t> focus, const CarryOver* carry_over);

  Saved save() const;
  std::vector<Track>& runs() { return runs_; }
  std::optional<double> unreliable_from() const { return unreliable_from_; }

 private:
  void find_exact(const Stage& stage);

  std::vector<Track> runs_;  ///< The tight one first.
  std::shared_ptr<const physics::Model> model_;
  std::optional<ExactSolution> exact_;
  std::optional<double> unreliable_from_;
  ode::Vector difference_;
};

}  // namespace phasebox::sim
