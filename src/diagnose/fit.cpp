// Gauss-Newton on the replay. The first rows depend almost linearly on any one number, so the fit begins
// there, and takes in more rows only while it explains all that it has seen.

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "diagnose/simple_numbers.hpp"
#include "diagnose/suspect.hpp"

namespace phasebox::diagnose {
namespace {

class Fit {
 public:
  Fit(const Suspect& suspect, const Evidence& evidence, double precision)
      : suspect_(suspect), evidence_(evidence), precision_(precision), values_(suspect.right) {}

  bool explains(Values values) const {
    const std::optional<Program> program = suspect_.program(values);
    return program && evidence_.compare(*program, precision_).good();
  }

  /// False if no values bring these rows within their rounding.
  bool converge(std::size_t rows) {
    constexpr int most_iterations = 12;
    Eigen::VectorXd now = residuals(values_, rows);
    const auto rounding = static_cast<double>(now.size());  // The sum of squares, if each is at its limit.
    for (int iteration = 0; iteration < most_iterations && std::isfinite(now.squaredNorm()); ++iteration) {
      const Eigen::MatrixXd slopes = jacobian(now, rows);
      Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
      normal.diagonal() *= 1 + 1e-14;
      const Eigen::LDLT<Eigen::MatrixXd> solver(normal);
      Eigen::VectorXd change = -solver.solve(slopes.transpose().lazyProduct(now));
      const double foreseen = (now + slopes.lazyProduct(change)).squaredNorm();
      if (!(foreseen <= std::max(rounding, now.squaredNorm() / 4))) return false;
      if (now.squaredNorm() - foreseen < 0.1) {
        doubts_.clear();
        for (Eigen::Index i = 0; i < change.size(); ++i)
          doubts_.push_back(std::sqrt(solver.solve(Eigen::VectorXd::Unit(change.size(), i))[i]));
        return true;
      }
      if (!descend(change, now, rows)) return false;
    }
    return false;
  }

  /// The simplest values near those fitted that give every digit of the table.
  std::optional<std::vector<double>> rounded() const {
    std::vector<std::vector<double>> choices;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double radius = 3 * doubts_[i] + 1e-10 * suspect_.scale;
      choices.push_back(simple_numbers_near(values_[i], radius));
      if (choices.back().empty()) return std::nullopt;
      if (values_.size() > 1 && std::abs(suspect_.right[i] - values_[i]) <= radius)
        choices.back().insert(choices.back().begin(), suspect_.right[i]);
    }
    const std::size_t most = std::ranges::max_element(choices, {}, std::ranges::size)->size();
    for (std::size_t k = 0; k < most; ++k) {
      std::vector<double> values;
      values.reserve(choices.size());
      for (const std::vector<double>& numbers : choices)
        values.push_back(numbers[std::min(k, numbers.size() - 1)]);
      if (explains(values)) return values;
    }
    return std::nullopt;
  }

 private:
  Eigen::VectorXd residuals(Values values, std::size_t rows) const {
    const auto size = static_cast<Eigen::Index>(rows * evidence_.entries().size());
    const std::optional<Program> program = suspect_.program(values);
    if (!program) return Eigen::VectorXd::Constant(size, std::numeric_limits<double>::quiet_NaN());
    return Eigen::Map<const Eigen::VectorXd>(evidence_.residuals(*program, rows, precision_).data(), size);
  }

  Eigen::MatrixXd jacobian(const Eigen::VectorXd& now, std::size_t rows) const {
    Eigen::MatrixXd slopes(now.size(), std::ssize(values_));
    for (std::size_t i = 0; i < values_.size(); ++i) {
      std::vector<double> nudged = values_;
      const double nudge = 1e-6 * std::max(suspect_.scale, std::abs(values_[i]));
      nudged[i] += nudge;
      slopes.col(static_cast<Eigen::Index>(i)) = (residuals(nudged, rows) - now) / nudge;
    }
    return slopes;
  }

  /// Takes as much of the change as makes the residuals smaller.
  bool descend(Eigen::VectorXd& change, Eigen::VectorXd& now, std::size_t rows) {
    for (int tries = 0; tries < 4; ++tries, change /= 3) {
      std::vector<double> tried = values_;
      for (std::size_t i = 0; i < tried.size(); ++i) tried[i] += change[static_cast<Eigen::Index>(i)];
      const Eigen::VectorXd then = residuals(tried, rows);
      if (!(then.squaredNorm() < now.squaredNorm())) continue;
      values_ = tried;
      now = then;
      return true;
    }
    return false;
  }

  const Suspect& suspect_;
  const Evidence& evidence_;
  double precision_;
  std::vector<double> values_;
  std::vector<double>
      doubts_;  ///< How far each value can move before the residuals change by their rounding.
};

}  // namespace

std::optional<std::vector<double>> fit(const Suspect& suspect, const Evidence& evidence, double precision,
                                       std::size_t rows) {
  Fit fitting(suspect, evidence, precision);
  if (suspect.right.empty()) return fitting.explains({}) ? std::optional(suspect.right) : std::nullopt;
  for (const std::vector<double>& values : suspect.usual) {
    if (fitting.explains(values)) return values;
  }
  // Any table can be fitted that has no more numbers than are open.
  const std::size_t enough = 1 + (suspect.right.size() + 2) / evidence.entries().size() + 1;
  if (evidence.rows() < enough) return std::nullopt;
  for (rows = std::max(rows, enough);; rows *= 3) {
    if (!fitting.converge(std::min(rows, evidence.rows()))) return std::nullopt;
    if (auto values = fitting.rounded(); values || rows >= evidence.rows()) return values;
  }
}

}  // namespace phasebox::diagnose
