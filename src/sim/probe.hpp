#pragma once

#include <memory>
#include <string_view>

#include "physics/mobility.hpp"
#include "physics/scope.hpp"

namespace phasebox::sim {

/// A live expression as a particle at rest would see it at any point, for drawing fields and landscapes.
/// Named particles, sums and variables are as they start.
class Probe {
 public:
  /// The model must outlive it. Throws expr::Error.
  Probe(const physics::Model& model, std::string_view text)
      : scope_(std::make_unique<physics::Scope>(model.scene())), expression_(scope_->compile(text)) {
    const physics::Inactive unborn{.dormant = std::vector(model.size() - model.first_emitted(), true)};
    scope_->load(model.positions(model.start()), {}, 0, physics::Mobility(model, unborn));
  }

  double operator()(const Vec3& position, double t) const {
    scope_->t = t;
    scope_->load_own(position, Vec3(0), 1);
    return expression_();
  }

 private:
  std::unique_ptr<physics::Scope> scope_;
  expr::Expression expression_;
};

}  // namespace phasebox::sim
