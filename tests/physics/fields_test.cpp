#include "physics/fields.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "elements/registry.hpp"
#include "scene/document.hpp"

namespace phasebox::physics {
namespace {

ode::Jacobian typed_jacobian(const std::string& text) {
  const auto made = elements::make_model(elements::read(text, "test.toml").scene());
  const Model& model = *made;
  ode::Jacobian jacobian;
  const Mobility mobility(model, {});
  TypedSlopes typed(model, mobility);
  Fields(model, typed)
      .add_jacobian(model.positions(model.start()), model.velocities(model.start()), 0, mobility, jacobian);
  return jacobian;
}

TEST(Fields, HaveExactSlopesAndNoneAtAJump) {
  const ode::Jacobian jacobian = typed_jacobian(
      "particle = [{position = [2, 0], mass = 4}]\nforce = [{value = ['-x^3 - sign(vx)', 'sqrt(y)']}]");
  ASSERT_EQ(jacobian.entries.size(), 1U);
  EXPECT_EQ(jacobian.entries[0].by_x, ode::Block{-3});
  EXPECT_EQ(jacobian.entries[0].by_v, ode::Block{});
}

TEST(Fields, CoupleOnlyTheParticlesThatEachOneNames) {
  std::string text;
  for (int i = 1; i <= 50; ++i)
    text += fmt::format("[[particle]]\n[[force]]\non = ['p{}']\nvalue = ['p{}.x - x', 0]\n", i, i % 50 + 1);
  EXPECT_EQ(typed_jacobian(text).entries.size(), 100U);
}

}  // namespace
}  // namespace phasebox::physics
