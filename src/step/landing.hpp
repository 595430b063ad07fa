#pragma once

// Choosing the next trial of a step. Where a source asks for halving, it is half as long. Otherwise the event
// lies between the longest trial that fell short and the shortest that went past, and the next is aimed
// there: first by the step's curve, and then by secants.

#include "step/trial.hpp"

namespace phasebox::step {

class Landing {
 public:
  explicit Landing(double dt) : dt_(dt) {}

  /// Takes the sources' verdict. Unless the trial stands or the step is given up, the result has the next
  /// length, and the trial is marked for it.
  Verdict weigh(Trial& trial, const Verdict& verdict);

  /// Why a trial last failed, if it was not for going out of bounds.
  const char* failure() const { return failure_; }

 private:
  enum class Evidence { failure, curve, end };

  struct Miss {
    double h;
    double by;
  };

  bool is_progress(const Trial& trial, const Verdict& verdict) const;
  double aim(const Trial& trial, const Verdict& verdict);

  double dt_;
  double short_ = 0;
  double past_ = HUGE_VAL;
  Evidence evidence_ = Evidence::end;  ///< That a trial of that length is past an event.
  std::optional<Miss> last_;
  int aimed_ = 0;
  const char* failure_ = nullptr;
};

}  // namespace phasebox::step
