#include "sim/promises.hpp"

#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

bool is_denied(const std::string& scene, const std::string& method) {
  testing_support::Ran ran(scene, 0, method);
  const std::vector<step::Warning> warnings = broken_promises(ran.lane);
  return !warnings.empty() && warnings[0].text.find("not symplectic") != std::string::npos;
}

std::string with_rates(const std::string& of_q, const std::string& of_p) {
  return "variable = [{ name = 'q', value = 1, rate = '" + of_q + "' }, { name = 'p', value = 0.5, rate = '" +
         of_p + "' }]";
}

TEST(Promises, TakingTurnsIsSymplecticOnlyIfNoRateReadsItsOwnVariable) {
  // The step's determinant is (1 + h ∂q'/∂q)(1 + h ∂p'/∂p).
  for (const std::string& scene :
       {with_rates("p + q/2", "-q - p/2"), with_rates("1e4*(p + q/2)", "-1e4*(q + p/2)"),
        with_rates("p*(1 + q^2)", "-q*(1 + p^2)")}) {
    EXPECT_TRUE(is_denied(scene, "symplectic-euler")) << scene;
    EXPECT_FALSE(is_denied(scene, "implicit-midpoint")) << scene;
    EXPECT_FALSE(is_denied(scene, "gauss4")) << scene;
    EXPECT_FALSE(is_denied(scene, "euler")) << "it promises nothing";
  }
  EXPECT_FALSE(is_denied(with_rates("p^3", "-sin(q) + cos(t)"), "symplectic-euler"));
  EXPECT_FALSE(is_denied(with_rates("p", "-sign(q - 1)"), "symplectic-euler"));
}

TEST(Promises, FrictionIsNotTheMethodsFault) {
  EXPECT_FALSE(is_denied(with_rates("p", "-q - p/10"), "symplectic-euler"));
  EXPECT_FALSE(is_denied("variable = [{ name = 'q', value = 1, acceleration = '-q - q.v/10' }]", "verlet"));
}

TEST(Promises, AMagneticForceNeedsAMethodThatTurnsTheVelocity) {
  const std::string scene = "particle = [{ velocity = [1, 0] }]\nforce = [{ value = ['vy', '-vx'] }]";
  EXPECT_TRUE(is_denied(scene, "symplectic-euler"));
  EXPECT_TRUE(is_denied(scene, "verlet"));
  EXPECT_FALSE(is_denied(scene, "boris"));
}

}  // namespace
}  // namespace phasebox::sim
