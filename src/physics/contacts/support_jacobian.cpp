// A cluster turns free accelerations into supported ones: a = S(x, v, a_free), which is linear in a_free. So
//
//   da/dx = (dS/da_free) (da_free/dx) + dS/dx,
//
// and likewise for v. The first term mixes the cluster's rows of the Jacobian; the second is zero unless a
// surface is curved. Clusters are small, so the derivatives of S are taken by differences.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "physics/blocks.hpp"
#include "physics/contacts/support_forces.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void SupportForces::apply_to_jacobian(const Support& support, ConstPoints x, ConstPoints v, double t,
                                      Points a, ode::Purpose purpose, ode::Jacobian& jacobian) {
  ode::Vector varied_x = copy_of(x);
  ode::Vector varied_v = copy_of(v);
  ode::Vector free = copy_of(a);
  // For each particle: the others in whose accelerations its free one ends up, and by how much.
  std::unordered_map<std::uint32_t, std::vector<std::pair<std::uint32_t, Mat3>>> shares;
  ode::Jacobian curvature;

  for (const Cluster& cluster : support.clusters) {
    const std::vector<std::uint32_t>& particles = cluster.particles;
    // The derivative of every particle's acceleration by one particle's entry in `values`.
    const auto derivatives = [&](ode::Vector& values, std::uint32_t by, double step) {
      std::vector<Mat3> result(particles.size(), Mat3(0));
      for (int axis = 0; axis < 3; ++axis) {
        double& value = Points(values).axis(axis)[by];
        const double middle = value;
        for (const double side : {-1.0, 1.0}) {
          value = middle + side * step;
          for (const std::uint32_t i : particles) a.set(i, Points(free)[i]);
          hold(cluster, Points(varied_x), Points(varied_v), t, a);
          give(a);
          for (std::size_t i = 0; i < result.size(); ++i)
            result[i][axis] += side / (2 * step) * a[particles[i]];
        }
        value = middle;
      }
      return result;
    };
    const RestingContact& first = *std::ranges::find(cluster.contacts, false, &Row::two_sided);
    const double load = glm::length(first.force) * first.response();
    for (std::size_t k = 0; k < particles.size(); ++k) {
      const std::uint32_t by = particles[k];
      const auto by_free = derivatives(free, by, load + glm::length(Points(free)[by]));
      for (std::size_t i = 0; i < particles.size(); ++i) shares[by].emplace_back(particles[i], by_free[i]);
      if (!cluster.curved()) continue;
      // A point has no radius, but it hops by about the threshold at its rest speed.
      const double length = first.reach + first.rest_speed * first.rest_speed / load +
                            tolerance::coordinate_share * glm::length(x[by]);
      const auto by_x = derivatives(varied_x, by, tolerance::difference_step * length);
      const auto by_v =
          derivatives(varied_v, by, tolerance::difference_step * (glm::length(v[by]) + first.rest_speed));
      // What is pressed onto a ball wants to slide off it, just as a compressed spring wants to buckle.
      if (purpose == ode::Purpose::definite && by_x[k][0][0] + by_x[k][1][1] + by_x[k][2][2] > 0) continue;
      for (std::size_t i = 0; i < particles.size(); ++i)
        Sensitivity{by_x[i], by_v[i]}.add_to(curvature, particles[i], by, 1);
    }
  }

  for (const ode::Jacobian::Entry& entry : std::exchange(jacobian.entries, std::move(curvature.entries))) {
    const auto found = shares.find(entry.row);
    if (found == shares.end()) {
      jacobian.entries.push_back(entry);
      continue;
    }
    for (const auto& [particle, share] : found->second)
      Sensitivity{share * to_matrix(entry.by_x), share * to_matrix(entry.by_v)}.add_to(jacobian, particle,
                                                                                       entry.column, 1);
  }
}

}  // namespace phasebox::physics
