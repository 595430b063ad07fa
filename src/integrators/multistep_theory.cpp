// What a multistep method's coefficients say of it.

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>

#include "base/number.hpp"
#include "base/text.hpp"
#include "integrators/multistep.hpp"

namespace phasebox::integrators {
namespace {

using Complex = std::complex<double>;

/// Rounding splits a double root by the square root of itself, so roots are told apart no finer than this.
constexpr double same_root = 1e-6;

bool is_outside(Complex z) { return !(std::abs(z) <= 1 + same_root); }
bool is_on_circle(Complex z) { return std::abs(std::abs(z) - 1) <= same_root; }

std::string spell_root(Complex z) {
  const auto part = [&](double value) {
    return std::abs(value) < 1e-4 * std::abs(z) ? 0.0 : std::abs(value);
  };
  std::string real = (z.real() < 0 && part(z.real()) > 0 ? "−" : "") + base::format_digits(part(z.real()));
  if (part(z.imag()) == 0) return real;
  return fmt::format("{} {} {}i", real, z.imag() < 0 ? "−" : "+", base::format_digits(part(z.imag())));
}

}  // namespace

// The formula is exact for u = t^q if Σ αⱼ tⱼ^q = q Σ βⱼ tⱼ^(q-1). Times about the middle lose fewest digits.
int Multistep::order() const {
  const int highest = 2 * static_cast<int>(steps());
  for (int q = 0; q <= highest; ++q) {
    double defect = 0;
    double size = 0;
    for (std::size_t j = 0; j < alpha.size(); ++j) {
      const double t = static_cast<double>(j) - static_cast<double>(steps()) / 2;
      const double left = alpha[j] * std::pow(t, q);
      const double right = q == 0 ? 0 : q * beta[j] * std::pow(t, q - 1);
      defect += left - right;
      size += std::abs(left) + std::abs(right);
    }
    if (!(std::abs(defect) <= 1e-7 * size)) return std::max(q - 1, 0);
  }
  return highest;
}

// A polynomial's roots are the eigenvalues of its companion matrix.
std::vector<Complex> Multistep::roots(Complex h_lambda) const {
  const auto coefficient = [&](std::size_t j) { return alpha[j] - h_lambda * beta[j]; };
  std::size_t zeros = 0;
  while (zeros < steps() && coefficient(zeros) == 0.0) ++zeros;
  const auto degree = static_cast<Eigen::Index>(steps() - zeros);
  Eigen::MatrixXcd companion = Eigen::MatrixXcd::Zero(degree, degree);
  for (Eigen::Index i = 0; i < degree; ++i) {
    companion(0, i) = -coefficient(steps() - 1 - static_cast<std::size_t>(i)) / coefficient(steps());
    if (i > 0) companion(i, i - 1) = 1;
  }
  if (!companion.allFinite()) return {HUGE_VAL};

  std::vector<Complex> all(zeros);
  if (degree > 0) {
    const Eigen::ComplexEigenSolver<Eigen::MatrixXcd> solver(companion, false);
    all.insert(all.end(), solver.eigenvalues().begin(), solver.eigenvalues().end());
  }
  if (std::ranges::any_of(all, [](Complex z) { return std::isnan(std::abs(z)); })) return {HUGE_VAL};
  std::ranges::sort(all, std::greater(), [](Complex z) { return std::norm(z); });
  return all;
}

std::optional<Complex> Multistep::offending_root() const {
  const std::vector<Complex> all = roots();
  for (const Complex z : all) {
    const auto is_twin = [&](Complex other) { return std::abs(other - z) <= same_root; };
    if (is_outside(z) || (is_on_circle(z) && std::ranges::count_if(all, is_twin) > 1)) return z;
  }
  return std::nullopt;
}

bool Multistep::uses_old_slopes() const {
  return std::any_of(beta.begin(), beta.end() - 1, [](double weight) { return weight != 0; });
}

std::string Multistep::findings() const {
  const std::vector<Complex> all = roots();
  std::vector<std::string> spelled(all.size());
  std::ranges::transform(all, spelled.begin(), spell_root);
  const int found = order();
  std::string text = found > 0 ? fmt::format("It meets the conditions for order {}.", found)
                               : "It is not consistent: it is solving some other equation.";
  text += fmt::format(" The root{} of Σ αⱼ zʲ {} {}.", all.size() > 1 ? "s" : "",
                      all.size() > 1 ? "are" : "is", base::join(spelled, ", "));
  if (const auto root = offending_root()) {
    return text +
           fmt::format(" It breaks the root condition: z = {} {}, so it diverges as h shrinks.",
                       spell_root(*root),
                       is_outside(*root) ? "lies outside the unit circle" : "is repeated on the unit circle");
  }
  text += found > 0 ? " It meets the root condition, so it converges." : " It meets the root condition.";
  if (std::ranges::count_if(all, is_on_circle) > 1)
    text += " With more than one root on the unit circle, it may still grow where the truth decays.";
  if (steps() > 1 && starter && starter->order + 1 < found)
    text += fmt::format(" Its starter, {}, holds it to order {}.", starter->name, starter->order + 1);
  return text;
}

}  // namespace phasebox::integrators
