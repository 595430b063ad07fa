#pragma once

#include <optional>
#include <vector>

#include "sim/compiled_setup.hpp"
#include "sim/exact.hpp"
#include "sim/recorded_lane.hpp"

namespace phasebox::sim {

/// What the lanes should have done: the scene's exact solution, else a very tight run. A second, looser run
/// goes with it. In chaos the two part, and from then on neither can be trusted.
class Reference {
 public:
  struct Saved {
    std::vector<RecordedLane::Saved> runs;
    std::optional<double> unreliable_from;
  };

  /// From where `parent` is now.
  Reference(const CompiledSetup& compiled, std::optional<std::uint32_t> focus, RecordedLane& parent);
  Reference(const CompiledSetup& compiled, std::optional<std::uint32_t> focus, const Saved& saved,
            Recording recording);

  /// Takes a step towards t, landing on it at the last. False if there was none to take.
  bool step_towards(double t);

  /// Notes how far a recorded lane is from the reference, if both are at the same time.
  void measure(RecordedLane& recorded);

  void reconfigure(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
                   const CarryOver* carry_over);

  Saved save() const;
  std::vector<RecordedLane>& runs() { return runs_; }
  std::optional<double> unreliable_from() const { return unreliable_from_; }

 private:
  void find_exact(const CompiledSetup& compiled);

  std::vector<RecordedLane> runs_;  ///< The tight one first.
  std::shared_ptr<const physics::Model> model_;
  std::optional<ExactSolution> exact_;
  std::optional<double> unreliable_from_;
  ode::Vector difference_;
};

}  // namespace phasebox::sim
