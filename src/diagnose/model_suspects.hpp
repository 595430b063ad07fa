#pragma once

// Slips in the equations: a parameter, another of the scene's numbers, or the factor of one term.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "diagnose/suspect.hpp"
#include "sim/command.hpp"

namespace phasebox::diagnose {

class ModelSuspects {
 public:
  /// One number of the scene that can be turned.
  struct Dial {
    double right = 0;
    std::function<scene::Scene(double)> scene;  ///< May throw scene::Error.
    std::function<Mistake(double)> mistake;
    int rank = 0;
  };

  explicit ModelSuspects(const sim::Setup& setup);

  /// They must not outlive this.
  std::vector<Suspect> of(const Program& right);

 private:
  std::shared_ptr<Equations> turned(std::size_t dial, double value, const ode::Layout& layout);

  std::vector<Dial> dials_;
  /// Every method and every table asks for the same first few values, and a model costs a thousand steps.
  std::map<std::pair<std::size_t, double>, std::shared_ptr<Equations>> made_;
};

}  // namespace phasebox::diagnose
