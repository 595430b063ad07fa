#pragma once

// What one step of a method does to a linear problem. No formula is involved: the method's own code takes the
// step, which is why this works for typed methods too. Only a multistep method's coefficients tell it
// directly.

#include "analysis/spectrum.hpp"
#include "integrators/method.hpp"

namespace phasebox::analysis {

class Amplifier {
 public:
  Amplifier(const integrators::Method& method, int corrections);

  /// True if the method treats x and v differently, and so feels a mode's partner and the mixing of modes.
  bool splits_state() const { return splits_state_; }

  /// The most that repeated steps multiply this mode by, each. Infinite if the step fails.
  double growth(const Mode& mode, bool partner_counts, double h);

  /// The same for all of the modes that count. Only for a method that splits the state.
  double growth(const CoupledModes& group, const Spectrum& spectrum, double h);

 private:
  std::vector<Complex> multipliers(const Mode& mode, double h);
  void find_cycle();
  void prepare_memory(ode::System& system, double h);
  bool step(ode::System& system, ode::Vector& all, double h);

  std::unique_ptr<ode::Integrator> integrator_;
  std::shared_ptr<const integrators::Multistep> multistep_;
  bool splits_state_;
  bool remembers_;
  std::size_t kept_;  ///< The vectors that one step hands to the next.
  int warm_up_ = 1;   ///< The steps after which a method that counts them has become what it stays.
  int cycle_ = 1;     ///< Those after which it repeats itself. All of them make one step here.
  ode::Vector u_, next_, all_;
  ode::Memory at_rest_, memory_;
};

}  // namespace phasebox::analysis
