#pragma once

#include <memory>
#include <string>
#include <vector>

#include "elements/registry.hpp"
#include "scene/document.hpp"
#include "step/lane.hpp"

namespace phasebox::testing_support {

inline std::shared_ptr<const physics::Model> model_of(const std::string& text) {
  return elements::make_model(elements::read(text, "test.toml").scene());
}

/// A scene's first lane, with another method or contact mode if wanted, run to a time.
struct Ran {
  Ran(const std::shared_ptr<const physics::Model>& model, double until, const std::string& method = "",
      std::optional<scene::ContactMode> mode = std::nullopt)
      : lane(model, settings_for(*model, method, mode)) {
    go_to(until);
  }

  Ran(const std::string& text, double until, const std::string& method = "",
      std::optional<scene::ContactMode> mode = std::nullopt)
      : Ran(model_of(text), until, method, mode) {}

  void go_to(double t) {
    lane.run_until(t);
    for (step::Event& event : lane.take_events()) events.push_back(std::move(event));
  }

  Vec3 x(std::size_t i = 0) const { return lane.position(i); }
  Vec3 v(std::size_t i = 0) { return lane.velocity(i); }
  const step::LaneState& state() const { return lane.state(); }
  std::uint64_t trials() const { return state().counts.steps + state().counts.rejected; }

  step::Lane lane;
  std::vector<step::Event> events;

 private:
  static scene::Lane settings_for(const physics::Model& model, const std::string& method,
                                  std::optional<scene::ContactMode> mode) {
    scene::Lane settings = model.scene().lanes.front();
    if (!method.empty()) settings.method = method;
    settings.contacts = mode.value_or(settings.contacts);
    return settings;
  }
};

}  // namespace phasebox::testing_support
