#include "diagnose/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phasebox::diagnose {
namespace {

/// Two right programs may differ by this many times what one sample of rounding does.
constexpr double safety = 6;

/// How far rounding can have carried two right programs apart. A twin of the replay, disturbed at each step,
/// shows it: slowly in a calm scene, and exponentially in chaos.
class Drift {
 public:
  Drift(const Program& program, const Clock& clock, Effort& effort, double precision)
      : run_(program, clock, effort), twin_(program, clock, effort, precision), precision_(precision) {}

  /// False if rounding has grown as large as the motion before this row.
  bool follow_to(std::size_t row) {
    for (; next_row_ <= row; ++next_row_) {
      if (next_row_ > 2 && safety * ode::max_norm(gap_) > 0.02 * ode::max_norm(size_)) return false;
      const ode::Vector& u = run_.at(next_row_);
      const ode::Vector& other = twin_.at(next_row_);
      gap_.resize(u.size());
      size_.resize(u.size());
      for (std::size_t i = 0; i < u.size(); ++i) {
        gap_[i] = std::max(gap_[i], std::abs(u[i] - other[i]));
        size_[i] = std::max(size_[i], std::abs(u[i]));
      }
    }
    return true;
  }

  double of(std::size_t entry) const {
    return safety * (gap_[entry] + precision_ * size_[entry] + 0x1p-53 * ode::max_norm(size_));
  }

 private:
  Replay run_, twin_;
  double precision_;
  std::size_t next_row_ = 0;
  ode::Vector gap_, size_;  ///< The largest so far.
};

}  // namespace

Evidence::Evidence(const Table& table, const Reading& reading, std::size_t last_row, Effort& effort)
    : clock_(reading.clock), effort_(effort) {
  for (const auto& source : reading.sources) entries_.push_back(source.entry);
  for (; rows_ < clock_.regular && clock_.first + rows_ <= last_row; ++rows_) {
    ends_in_nan_ = !reading.is_finite(table, rows_);
    if (ends_in_nan_) break;
    for (const auto& source : reading.sources) {
      const double value = values_.emplace_back(table.columns[source.column][rows_]);
      const double rounding = roundings_.emplace_back(table.columns[source.column].rounding(rows_));
      may_be_single_ = may_be_single_ && std::abs(value) <= std::numeric_limits<float>::max() &&
                       std::abs(static_cast<float>(value) - value) <= rounding + 0x1p-52 * std::abs(value);
    }
  }
}

Agreement Evidence::compare(const Program& program, double precision, double allowed) const {
  Replay replay(program, clock_, effort_);
  std::optional<Drift> drift;  // Most programs are right to the digit, or far out.
  // Leapfrog's first row may show the velocity before or after its half step.
  for (std::size_t i = program.stagger != 0 && clock_.first == 0 ? 1 : 0; i < rows_; ++i) {
    const std::size_t row = clock_.first + i;
    const ode::Vector& u = replay.at(row);
    const auto misfit = [&](bool with_drift) {
      double worst = 0;
      for (std::size_t j = 0; j < entries_.size(); ++j) {
        const double room = rounding(i, j) + (with_drift ? drift->of(entries_[j]) / std::sqrt(allowed) : 0);
        const double share = std::abs(u[entries_[j]] - value(i, j)) / room;
        worst = std::isnan(share) ? std::numeric_limits<double>::infinity() : std::max(worst, share);
      }
      return worst;
    };
    if (misfit(false) <= allowed) continue;
    if (!drift) drift.emplace(program, clock_, effort_, precision);
    if (!drift->follow_to(row)) return i > 2 ? Agreement{.rows = i} : Agreement{row, misfit(false), i};
    if (misfit(true) > allowed) return {row, misfit(false), i};
  }
  if (!ends_in_nan_) return {.rows = rows_};
  // A right program may blow up too. It does so where the replay has outgrown the table's widest number, or f
  // has left its domain.
  const double size = ode::max_norm(replay.at(clock_.first + rows_));
  const bool blows_up = !(size < 1e3 * std::max(ode::max_norm(program.equations->model()->start()), 1.0));
  if (blows_up && rows_ > 1) return {.rows = rows_};
  return {clock_.first + rows_, std::numeric_limits<double>::infinity(), rows_};
}

std::vector<double> Evidence::residuals(const Program& program, std::size_t rows, double precision) const {
  Replay replay(program, clock_, effort_);
  std::vector<double> residuals;
  std::vector<double> sizes(entries_.size());
  for (std::size_t i = 0; i < rows; ++i) {
    const ode::Vector& u = replay.at(clock_.first + i);
    const double drift = safety * precision * std::sqrt((clock_.first + i) * program.stride + 1);
    for (std::size_t j = 0; j < entries_.size(); ++j) {
      sizes[j] = std::max(sizes[j], std::abs(value(i, j)));
      // A first row of zeros says no more than the second does.
      const double room =
          rounding(i, j) + drift * std::max(sizes[j], std::abs(value(std::min(i + 1, rows_ - 1), j)));
      residuals.push_back((u[entries_[j]] - value(i, j)) / room);
    }
  }
  return residuals;
}

}  // namespace phasebox::diagnose
