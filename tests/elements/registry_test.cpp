// What must hold for every kind of element, tried on its example.

#include "elements/registry.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/file.hpp"
#include "physics/blocks.hpp"
#include "physics/dynamics.hpp"
#include "scene/edit/state.hpp"
#include "scene/edit/things.hpp"

namespace phasebox::elements {
namespace {

using scene::Document;
using scene::Draft;
using scene::Kind;
using scene::Thing;

const char* const two_particles = R"(
parameters = { k = 2 }
variable = [{ name = "fuel" }]
particle = [{ name = "a", position = [1, 0.5, 0.2], mass = "k" }, { name = "b", position = [-1, 1] }]
)";

std::vector<const Kind*> every_kind() {
  std::vector<const Kind*> all;
  for (const Kind& kind : kinds().tables) all.push_back(&kind);
  for (const Kind& kind : kinds().singles) all.push_back(&kind);
  return all;
}

template <class Edit>
Document after(const Document& document, const Edit& edit) {
  Draft draft(document.text());
  edit(draft, document.scene());
  return read(draft.text(), "edited");
}

Document with_example(const Kind& kind) {
  return after(read(two_particles, "base"), [&](Draft& draft, const scene::Scene& scene) {
    if (find_kind(scene, kind.table) != nullptr) {
      add_example(draft, scene, kind, {0.3, 0.4, 0});
      return;
    }
    for (const auto& [key, value] : kind.example({scene, draft}).entries) draft.set({kind.table, key}, value);
  });
}

/// The scene's equation at a state off its start, where no term is zero by accident.
struct Shaken {
  explicit Shaken(const Document& document)
      : model(make_model(document.scene())),
        dynamics(*model, {.dormant = std::vector<bool>(model->size() - model->first_emitted())}, support),
        u(model->start()) {
    for (std::size_t i = 0; i < model->size(); ++i) {
      const auto seed = static_cast<double>(i + 1);
      const Vec3 nudge = 0.02 * Vec3(std::sin(7 * seed), std::sin(11 * seed), std::sin(17 * seed));
      if (model->fixed(i)) continue;
      model->positions(u).add(i, nudge);
      model->set_velocity(u, i, model->velocity(u, i) + 20.0 * Vec3(nudge.z, nudge.x, nudge.y));
    }
  }

  /// At u + step * direction.
  physics::Slope slope(const ode::Vector& direction, double step) {
    ode::Vector at(u.size());
    at = u + step * direction;
    physics::Slope result;
    dynamics.evaluate(at, 0, result);
    return result;
  }

  std::shared_ptr<const physics::Model> model;
  physics::Support support;
  physics::Dynamics dynamics;
  ode::Vector u;
};

class EveryKind : public testing::TestWithParam<const Kind*> {
 protected:
  const Kind& kind = *GetParam();
  Document document = with_example(kind);
};

TEST_P(EveryKind, HasItsKeysInTheManual) {
  const std::string manual = base::read_file("docs/scenes.md");
  EXPECT_THAT(manual, testing::HasSubstr("[" + std::string(kind.table) + "]"));
  for (const scene::Key& key : kind.keys)
    EXPECT_THAT(manual, testing::HasSubstr("`" + std::string(key.name) + "`"));
}

TEST_P(EveryKind, IsAddedSavedAndLoaded) {
  const scene::Scene& scene = document.scene();
  EXPECT_EQ(kind.list.count(scene), kind.list.count(read(two_particles, "base").scene()) + 1);
  EXPECT_EQ(read(text_with(document, {.lanes = scene.lanes, .view = scene.view}), "saved").scene(), scene);
}

TEST_P(EveryKind, FollowsEveryNewName) {
  Document renamed = after(document, [](Draft& draft, const scene::Scene& scene) {
    rename_parameter(draft, scene, "k", "kappa");
  });
  for (const Thing thing : things_of(document.scene())) {
    if (thing.kind->named == scene::Named::no) continue;
    renamed = after(renamed, [&](Draft& draft, const scene::Scene& scene) {
      rename(draft, scene, thing, "new_" + name_of(scene, thing));
    });
  }
  Shaken before(document);
  EXPECT_TRUE(std::ranges::equal(Shaken(renamed).slope(before.u, 0).du, before.slope(before.u, 0).du));
}

TEST_P(EveryKind, IsCopiedMovedAndErased) {
  const std::vector<Thing> things = things_of(document.scene());
  const Document doubled = after(
      document, [&](Draft& draft, const scene::Scene& scene) { duplicate(draft, scene, things, {0, 5, 0}); });
  EXPECT_EQ(things_of(doubled.scene()).size(), 2 * things.size());
  for (const Thing thing : things) {
    const Document fewer = after(document, [&](Draft& draft, const scene::Scene& scene) {
      erase(draft, scene, std::span(&thing, 1));
    });
    EXPECT_LT(things_of(fewer.scene()).size(), things.size());
  }
}

TEST_P(EveryKind, HasAJacobianThatMatchesDifferences) {
  Shaken rig(document);
  const physics::Model& model = *rig.model;
  ode::Vector direction(rig.u.size());
  for (std::size_t i = 0; i < model.size(); ++i) {
    const auto seed = static_cast<double>(i + 1);
    if (model.fixed(i)) continue;
    model.positions(direction).set(i, {std::cos(seed), std::cos(2 * seed), std::cos(3 * seed)});
    model.set_velocity(direction, i, {std::cos(4 * seed), std::cos(5 * seed), std::cos(6 * seed)});
  }
  ode::Jacobian jacobian;
  rig.dynamics.jacobian(rig.u, 0, jacobian);
  std::vector<Vec3> change(model.size(), Vec3(0));
  for (const ode::Jacobian::Entry& entry : jacobian.entries) {
    if (entry.row >= model.size() || entry.column >= model.size()) continue;
    change[entry.row] += physics::to_matrix(entry.by_x) * model.positions(direction)[entry.column] +
                         physics::to_matrix(entry.by_v) * model.velocity(direction, entry.column);
  }
  const ode::Vector above = rig.slope(direction, 1e-6).du;
  const ode::Vector below = rig.slope(direction, -1e-6).du;
  for (std::size_t i = 0; i < model.size(); ++i) {
    const auto highest = [&](const ode::Vector& du) {
      return (model.is_flow() ? model.positions(du) : model.velocities(du))[i];
    };
    const Vec3 difference = (highest(above) - highest(below)) / 2e-6;
    EXPECT_LT(glm::distance(change[i], difference), 1e-5 * (1 + glm::length(difference))) << "particle " << i;
  }
}

TEST_P(EveryKind, ChangesTheEnergyAsItsPowersSay) {
  Shaken rig(document);
  // A rod does no work only while it holds.
  if (rig.dynamics.constraints() != nullptr) rig.dynamics.project(rig.u);
  const physics::Slope here = rig.slope(rig.u, 0);
  const double rate =
      (rig.slope(here.du, 1e-6).tally.energy() - rig.slope(here.du, -1e-6).tally.energy()) / 2e-6;
  EXPECT_NEAR(rate, here.tally.power - here.tally.dissipation, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryKind, testing::ValuesIn(every_kind()), [](const auto& each) {
  const bool listed = each.index < kinds().tables.size();
  return std::string(listed ? each.param->table : each.param->keys.front().name);
});

}  // namespace
}  // namespace phasebox::elements
