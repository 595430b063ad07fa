#include "physics/contacts/push_solver.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace phasebox::physics {
namespace {

constexpr int most = PushSolver::most_exact;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, most, most>;
using Column = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, most, 1>;

/// A[i][j]: two contacts affect each other through the particles they share.
double coupling(const Contact& i, const Contact& j) {
  double shared = 0;
  if (i.particle == j.particle) shared += i.inverse_mass;
  if (j.is_pair() && i.particle == j.other) shared -= i.inverse_mass;
  if (i.is_pair() && i.other == j.particle) shared -= i.other_inverse_mass;
  if (i.is_pair() && j.is_pair() && i.other == j.other) shared += i.other_inverse_mass;
  return shared * glm::dot(i.normal, j.normal);
}

/// The pushes that hold the chosen contacts shut, the rest being 0. Redundant contacts make A singular, so
/// its diagonal is raised a little; refinement then takes that back out.
Column solve_active(const Matrix& a, const Column& b, const std::vector<int>& chosen) {
  constexpr double raise = 1e-13;  // A few hundred roundings of the diagonal, which is 1.
  const auto count = static_cast<Eigen::Index>(chosen.size());
  Matrix part(count, count);
  Column target(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    target[i] = -b[chosen[i]];
    for (Eigen::Index j = 0; j < count; ++j) part(i, j) = a(chosen[i], chosen[j]);
  }
  const Eigen::LDLT<Matrix> factors(part + raise * Matrix::Identity(count, count));
  Column solution = Column::Zero(count);
  for (int pass = 0; pass < 3; ++pass) solution += factors.solve(Column(target - part.lazyProduct(solution)));
  Column p = Column::Zero(b.size());
  for (Eigen::Index i = 0; i < count; ++i) p[chosen[i]] = solution[i];
  return p;
}

/// An active-set method: hold shut every contact that would close, and let go of any that would have to pull.
/// Each round lowers pᵀ(b + A p / 2), so no set comes up twice.
Column unilateral(const Matrix& a, const Column& b, Column p) {
  std::vector<int> chosen;
  for (int round = 0; round < 4 * most; ++round) {
    const Column rates = b + a.lazyProduct(p);
    const double rounding = 1e-13 * b.cwiseAbs().maxCoeff() + 1e-14 * p.maxCoeff();
    const std::vector<int> before = chosen;
    for (int i = 0; i < b.size(); ++i) {
      if (p[i] == 0 ? rates[i] < -rounding : round == 0) chosen.push_back(i);
    }
    while (chosen != before && !chosen.empty()) {
      const Column wanted = solve_active(a, b, chosen);
      const auto limit = [&](int i) { return wanted[i] > 0 ? 1 : p[i] == 0 ? 0 : p[i] / (p[i] - wanted[i]); };
      double fraction = 1;
      for (const int i : chosen) fraction = std::min(fraction, limit(i));
      const auto let_go =
          std::erase_if(chosen, [&](int i) { return wanted[i] <= 0 && limit(i) == fraction; });
      const Column moved = p + fraction * (wanted - p);
      p.setZero();
      for (const int i : chosen) p[i] = std::max(moved[i], 0.0);
      if (let_go == 0) break;
    }
    std::erase_if(chosen, [&](int i) { return p[i] == 0; });
    if (chosen == before) break;
  }
  return p;
}

}  // namespace

// A Cholesky factorisation of A, with every mass 1 so that only the geometry counts. A pivot is the squared
// sine of the angle between a contact and those kept before it. Walls come last in an island, and are looked
// at first.
std::vector<Contact> take_redundant(std::vector<Contact>& contacts) {
  constexpr double least_pivot = 1e-4;  // About half a degree.
  std::vector<Contact> redundant;
  std::vector<Contact> kept;
  Matrix lower(contacts.size(), contacts.size());
  for (std::size_t i = contacts.size(); i-- > 0;) {
    Contact unit = contacts[i];
    unit.inverse_mass = unit.inverse_mass > 0 ? 1 : 0;
    unit.other_inverse_mass = unit.other_inverse_mass > 0 ? 1 : 0;
    const auto row = static_cast<Eigen::Index>(kept.size());
    for (Eigen::Index j = 0; j < row; ++j) {
      lower(row, j) =
          (coupling(unit, kept[j]) - lower.row(row).head(j).dot(lower.row(j).head(j))) / lower(j, j);
    }
    const double pivot = unit.response() - lower.row(row).head(row).squaredNorm();
    if (pivot > least_pivot) {
      lower(row, row) = std::sqrt(pivot);
      kept.push_back(unit);
    } else {
      redundant.push_back(contacts[i]);
      contacts.erase(contacts.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return redundant;
}

void PushSolver::solve_exactly(std::span<const Contact> contacts, Kind kind) {
  if (kind == Kind::unilateral && std::ranges::min(rates_) >= 0) {
    std::ranges::fill(pushes_, 0.0);
    return;
  }
  // Scaled to a diagonal of ones, so that one idea of "small" suits all masses.
  const int count = static_cast<int>(contacts.size());
  Column scale(count);
  Column b(count);
  Column guess(count);
  Matrix a(count, count);
  std::vector<int> all;
  for (int i = 0; i < count; ++i) {
    all.push_back(i);
    scale[i] = 1 / std::sqrt(contacts[i].response());
    b[i] = scale[i] * rates_[i];
    guess[i] = pushes_[i] / scale[i];
    for (int j = 0; j <= i; ++j) a(i, j) = a(j, i) = scale[i] * scale[j] * coupling(contacts[i], contacts[j]);
  }
  const Column p = kind == Kind::bilateral ? solve_active(a, b, all) : unilateral(a, b, guess);
  for (int i = 0; i < count; ++i) pushes_[i] = scale[i] * p[i];
}

/// Projected Gauss-Seidel: put each contact right in turn, over and over.
void PushSolver::relax(std::span<const Contact> contacts, Kind kind) {
  constexpr int sweeps = 60;  // A sweep carries a load past about one more contact.
  std::uint32_t last = 0;
  for (const Contact& contact : contacts) {
    last = std::max({last, contact.particle, contact.is_pair() ? contact.other : 0});
  }
  if (changes_.size() <= last) changes_.resize(last + 1, Vec3(0));
  const auto add_push = [&](const Contact& contact, double amount) {
    changes_[contact.particle] += amount * contact.inverse_mass * contact.normal;
    if (contact.is_pair()) changes_[contact.other] -= amount * contact.other_inverse_mass * contact.normal;
  };
  for (std::size_t i = 0; i < contacts.size(); ++i) add_push(contacts[i], pushes_[i]);

  const double good_enough = 1e-9 * ode::max_norm(rates_);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    double largest = 0;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      const Contact& contact = contacts[i];
      const Vec3 change =
          changes_[contact.particle] - (contact.is_pair() ? changes_[contact.other] : Vec3(0));
      double more = -(rates_[i] + glm::dot(contact.normal, change)) / contact.response();
      if (kind == Kind::unilateral) more = std::max(more, -pushes_[i]);
      pushes_[i] += more;
      add_push(contact, more);
      largest = std::max(largest, std::abs(more) * contact.response());
    }
    if (largest <= good_enough) break;
  }
  for (const Contact& contact : contacts) {
    changes_[contact.particle] = Vec3(0);
    if (contact.is_pair()) changes_[contact.other] = Vec3(0);
  }
}

}  // namespace phasebox::physics
