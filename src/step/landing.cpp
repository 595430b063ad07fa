#include "step/landing.hpp"

#include <utility>

namespace phasebox::step {
namespace {

/// Secants need about four trials. After this many they are not converging, and every other trial bisects.
constexpr int most_secants = 8;

/// Near t = 0 rounding sets no limit on how short a trial can be, so this share of dt does.
constexpr double no_time = 1e-30;

/// A failure that begins this abruptly, with no event before it, is the method's own.
constexpr double abrupt = 1e-3;

/// A failure is put down to an event that is foreseen within this many times the failed length.
constexpr double near_enough = 8;

}  // namespace

Verdict Landing::weigh(Trial& trial, const Verdict& verdict) {
  if (trial.failed) failure_ = trial.failure;
  if (verdict.kind == Verdict::landed || verdict.kind >= Verdict::again) return verdict;
  if (verdict.kind > Verdict::late) {
    *this = Landing(dt_);
    const double h = verdict.kind == Verdict::halve ? trial.h / 2 : verdict.h;
    const double t = trial.end - trial.h;
    if (verdict.kind == Verdict::halve) ++trial.halvings;
    trial.seeking = false;
    trial.last_chance = trial.halvings >= tolerances::most_halvings || t + h / 2 == t;
    return {verdict.kind, h};
  }
  if (verdict.kind == Verdict::clear) {
    if (!trial.seeking || trial.last_chance || is_progress(trial, verdict)) return verdict;
    short_ = trial.h;
  } else {
    if (trial.last_chance) return {Verdict::stop};
    past_ = trial.h;
    evidence_ = trial.failed ? Evidence::failure : verdict.certain ? Evidence::end : Evidence::curve;
  }
  trial.seeking = true;
  // If the two have met, the longer is as near as a trial can get, or as near as one can get to failing.
  const double gap = past_ - short_;
  trial.last_chance =
      gap <= trial.instant() + no_time * dt_ || (evidence_ == Evidence::failure && gap < abrupt * past_);
  return {Verdict::late, trial.last_chance ? past_ : aim(trial, verdict)};
}

/// Of a trial that fell short. With only a curve or a failure to go by, there may be no trial that ends on
/// the event, so a fair part of the way will do.
bool Landing::is_progress(const Trial& trial, const Verdict& verdict) const {
  if (evidence_ == Evidence::end || trial.h < past_ / 2) return false;
  if (evidence_ == Evidence::failure) return verdict.h < near_enough * past_;
  return verdict.h >= past_ || aimed_ > most_secants;
}

double Landing::aim(const Trial& trial, const Verdict& verdict) {
  double h = verdict.h;
  const Miss miss{trial.h, trial.h - verdict.h};
  if (const std::optional<Miss> last = std::exchange(last_, miss)) {
    // A low-order method's result does not move along the curve as h grows, but at a pace of its own.
    const double pace = (miss.by - last->by) / (miss.h - last->h);
    if (pace > 0.1 && pace < 10) h = miss.h - miss.by / pace;
  }
  ++aimed_;
  const bool trusted = aimed_ <= most_secants || aimed_ % 2 == 0;
  return trusted && h > short_ && h < past_ ? h : (short_ + past_) / 2;
}

}  // namespace phasebox::step
