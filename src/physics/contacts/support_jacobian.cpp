// A cluster turns free accelerations into supported ones: a = S(x, v, a_free), which is linear in a_free. So
//
//   da/dx = (dS/da_free) (da_free/dx) + dS/dx,
//
// and likewise for v. The first term mixes the cluster's rows of the Jacobian; the second is zero unless a
// surface is curved. Clusters are small, so the derivatives of S are taken by differences.

#include <algorithm>
#include <unordered_map>

#include "physics/blocks.hpp"
#include "physics/contacts/support_forces.hpp"

namespace phasebox::physics {
namespace {

/// How much of one particle's free acceleration ends up in another's.
struct Share {
  std::uint32_t particle;
  Mat3 matrix;
};
using Shares = std::unordered_map<std::uint32_t, std::vector<Share>>;

ode::Vector copy_of(ConstPoints points) {
  ode::Vector copy;
  copy = ode::as_sum({points.axis(0), 3 * points.size()});
  return copy;
}

void mix_rows(const Shares& shares, ode::Jacobian& jacobian) {
  std::vector<ode::Jacobian::Entry> free;
  free.swap(jacobian.entries);
  for (const ode::Jacobian::Entry& entry : free) {
    const auto found = shares.find(entry.row);
    if (found == shares.end()) {
      jacobian.entries.push_back(entry);
      continue;
    }
    for (const auto& [particle, matrix] : found->second) {
      const Sensitivity mixed{matrix * to_matrix(entry.by_x), matrix * to_matrix(entry.by_v)};
      mixed.add_to(jacobian, particle, entry.column, 1);
    }
  }
}

}  // namespace

void SupportForces::apply_to_jacobian(const Support& support, ConstPoints x, ConstPoints v, double t,
                                      Points a, ode::Purpose purpose, ode::Jacobian& jacobian) {
  ode::Vector x_values = copy_of(x);
  ode::Vector v_values = copy_of(v);
  ode::Vector free_values = copy_of(a);
  const Points varied_x(x_values);
  const Points varied_v(v_values);
  const Points free(free_values);
  Shares shares;
  ode::Jacobian curvature;

  for (const Cluster& cluster : support.clusters) {
    // The derivative of every particle's acceleration by one particle's entry in `values`.
    const auto derivatives = [&](Points values, std::uint32_t by, double step) {
      std::vector<Mat3> result(cluster.particles.size(), Mat3(0));
      for (int axis = 0; axis < 3; ++axis) {
        double& value = values.axis(axis)[by];
        const double middle = value;
        for (const double side : {-1.0, 1.0}) {
          value = middle + side * step;
          for (const std::uint32_t i : cluster.particles) a.set(i, free[i]);
          hold(cluster, varied_x, varied_v, t, a);
          for (std::size_t i = 0; i < measured_.size(); ++i) measured_[i].give(forces_[i], a);
          for (std::size_t i = 0; i < result.size(); ++i) {
            result[i][axis] += side / (2 * step) * a[cluster.particles[i]];
          }
        }
        value = middle;
      }
      return result;
    };
    for (const std::uint32_t by : cluster.particles) {
      const auto by_free = derivatives(free, by, 1 + glm::length(free[by]));
      for (std::size_t i = 0; i < by_free.size(); ++i)
        shares[by].push_back({cluster.particles[i], by_free[i]});
      if (!cluster.curved()) continue;
      const auto by_x = derivatives(
          varied_x, by, 1e-5 * cluster.contacts.front().contact.reach + 1e-8 * glm::length(x[by]) + 1e-12);
      const auto by_v = derivatives(varied_v, by, 1e-4 * glm::length(v[by]) + 1e-8);
      // What is pressed onto a ball wants to slide off it, just as a compressed spring wants to buckle.
      const Mat3& own = by_x[static_cast<std::size_t>(std::ranges::find(cluster.particles, by) -
                                                      cluster.particles.begin())];
      if (purpose == ode::Purpose::definite && own[0][0] + own[1][1] + own[2][2] > 0) continue;
      for (std::size_t i = 0; i < by_x.size(); ++i) {
        Sensitivity{by_x[i], by_v[i]}.add_to(curvature, cluster.particles[i], by, 1);
      }
    }
  }
  mix_rows(shares, jacobian);
  jacobian.entries.insert(jacobian.entries.end(), curvature.entries.begin(), curvature.entries.end());
}

}  // namespace phasebox::physics
