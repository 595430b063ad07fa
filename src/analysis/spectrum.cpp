#include "analysis/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/numerical_range.hpp"

namespace phasebox::analysis {
namespace {

/// Beyond this size it takes too long to follow the mixing, and each mode is judged as if it were alone.
constexpr std::size_t most_coupled_coordinates = 80;

/// Rounding leaves an undamped mode a little to one side of the imaginary axis, and the side would decide the
/// verdict.
Complex without_noise(Complex lambda, double largest) {
  const double noise = 1e-10 * largest + 1e-8 * std::abs(lambda);
  return {std::abs(lambda.real()) <= noise ? 0 : lambda.real(),
          std::abs(lambda.imag()) <= noise ? 0 : lambda.imag()};
}

void clean(std::vector<Mode>& modes) {
  double largest = 0;
  for (const Mode& mode : modes) largest = std::max(largest, std::abs(mode.lambda));
  for (auto& [lambda, partner] : modes) {
    lambda = without_noise(lambda, largest);
    partner = without_noise(partner, largest);
    if (std::abs(partner - std::conj(lambda)) <= 1e-7 * std::abs(lambda)) partner = std::conj(lambda);
  }
}

/// J = [0 I; K D], with the velocities in units that give its two corners the same size.
Dense first_order_form(const LinearPart& part) {
  const std::size_t n = part.by_x.size();
  const double stiffness = ode::max_norm(part.by_x.values());
  const double rate = stiffness > 0 ? std::sqrt(stiffness) : 1;
  Dense matrix(2 * n);
  for (std::size_t j = 0; j < n; ++j) {
    matrix(j, n + j) = rate;
    for (std::size_t i = 0; i < n; ++i) {
      matrix(n + i, j) = part.by_x(i, j) / rate;
      matrix(n + i, n + j) = part.by_v(i, j);
    }
  }
  return matrix;
}

struct Damping {
  Complex mean;   ///< φ* D φ / φ* φ
  double mixing;  ///< The length of what D turns into other shapes, for a φ of length 1.
};

Damping damping_of(const Dense& by_v, std::span<const Complex> shape) {
  std::vector<Complex> image(shape.size());
  for (std::size_t j = 0; j < shape.size(); ++j) {
    for (std::size_t i = 0; i < shape.size(); ++i) image[i] += by_v(i, j) * shape[j];
  }
  Complex mean = 0;
  double length = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    mean += std::conj(shape[i]) * image[i];
    length += std::norm(shape[i]);
  }
  if (!(length > 0)) return {0, 0};
  mean /= length;
  double mixing = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) mixing += std::norm(image[i] - mean * shape[i]);
  return {mean, std::sqrt(mixing / length)};
}

/// Returns whether damping mixes the modes.
bool find_second_order_modes(const LinearPart& part, std::vector<Mode>& modes) {
  const std::size_t n = part.by_x.size();
  const Dense matrix = first_order_form(part);
  const double damping = ode::max_norm(part.by_v.values());
  if (n == 1 || damping == 0) {
    for (const Complex lambda : eigenvalues_of(matrix)) modes.push_back({lambda, part.by_v(0, 0) - lambda});
    return false;
  }
  const double scale = ode::max_norm(matrix.values());
  bool mixed = false;
  for (const auto& [lambda, vector] : eigenpairs_of(matrix)) {
    const auto [mean, mixing] = damping_of(part.by_v, std::span(vector).first(n));
    modes.push_back({lambda, mean - lambda});
    mixed = mixed || (mixing > 1e-7 * damping && std::abs(lambda) > 1e-6 * scale);
  }
  return mixed;
}

/// Projecting has already moved the eigenvalues of a large part, by more than the test would.
bool eigenvalues_mislead(std::span<const Complex> eigenvalues, const LinearPart& part) {
  return overhang(part.range_edge, eigenvalues) > 0.01 &&
         (part.projected || are_sensitive(eigenvalues, part.by_x));
}

}  // namespace

std::vector<Mode> Spectrum::modes() const {
  std::vector<Mode> all = separate;
  for (const CoupledModes& group : coupled) all.insert(all.end(), group.modes.begin(), group.modes.end());
  const auto key = [](const Mode& mode) {
    return std::tuple(std::norm(mode.lambda), mode.lambda.imag(), mode.lambda.real());
  };
  std::stable_sort(all.begin(), all.end(), [&](const Mode& l, const Mode& r) { return key(l) > key(r); });
  return all;
}

Complex Spectrum::stiffest() const {
  for (const Mode& mode : modes()) {
    if (counts(mode.lambda)) return mode.lambda;
  }
  return 0;
}

namespace {

Spectrum modes_of(const ode::Jacobian& jacobian, const ode::System& system, const Progress& progress,
                  std::size_t most_coordinates) {
  std::vector<LinearPart> parts =
      linear_parts(jacobian, system.layout(), most_coordinates, progress.part(0, 0.7));

  Spectrum spectrum;
  const Progress solving = progress.part(0.7, 1);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    solving.report(static_cast<double>(i) / static_cast<double>(parts.size()));
    LinearPart& part = parts[i];
    std::vector<Mode> modes;
    bool coupled = true;
    if (part.second_order) {
      coupled = find_second_order_modes(part, modes) && part.by_x.size() <= most_coupled_coordinates;
    } else {
      const std::vector<Complex> eigenvalues = eigenvalues_of(part.by_x);
      for (const Complex lambda : eigenvalues) modes.push_back({lambda, std::conj(lambda)});
      if (eigenvalues_mislead(eigenvalues, part)) {
        for (const Complex z : part.range_edge) spectrum.range_edge.push_back({z, std::conj(z)});
      }
      if (part.projected) {
        part.by_v = Dense(part.stiffest_stretch.size());
        part.by_x = std::move(part.stiffest_stretch);
      }
    }
    clean(modes);
    for (const Mode& mode : modes) spectrum.largest = std::max(spectrum.largest, std::abs(mode.lambda));
    spectrum.extremes_only = spectrum.extremes_only || part.projected;
    if (coupled) {
      spectrum.coupled.push_back({std::move(part), std::move(modes)});
    } else {
      spectrum.separate.insert(spectrum.separate.end(), modes.begin(), modes.end());
    }
  }
  return spectrum;
}

}  // namespace

Spectrum spectrum_of(ode::System& system, const ode::Vector& u, double t, const Progress& progress,
                     std::size_t most_coordinates) {
  ode::Jacobian jacobian;
  system.jacobian(u, t, jacobian);
  return modes_of(jacobian, system, progress, most_coordinates);
}

Spectrum position_based_spectrum(ode::System& system, const ode::Vector& u, double t,
                                 const Progress& progress, std::size_t most_coordinates) {
  Spectrum spectrum = spectrum_of(system, u, t, progress.part(0, 0.8), most_coordinates);
  ode::Jacobian jacobian;
  system.jacobian_for(ode::Purpose::without_springs, u, t, jacobian);
  spectrum.unrelaxed =
      std::make_shared<const Spectrum>(modes_of(jacobian, system, progress.part(0.8, 1), most_coordinates));
  return spectrum;
}

}  // namespace phasebox::analysis
