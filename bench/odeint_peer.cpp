// What an expert would write first: Boost.odeint's RK4 over a plain list of springs, of Lorenz systems or of
// temperatures.

#include <fmt/format.h>

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/version.hpp>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

class Odeint : public Contestant {
 public:
  std::string version() const override {
    return fmt::format("{}.{}", BOOST_VERSION / 100'000, BOOST_VERSION / 100 % 1000);
  }
};

class OdeintRk4 final : public Odeint {
 public:
  explicit OdeintRk4(const scene::Scene& scene) : dt_(scene.lanes.front().dt), gravity_(scene.world.gravity) {
    for (const scene::Particle& particle : scene.particles)
      add(particle.position, particle.velocity, particle.fixed ? 0 : 1 / particle.mass);
    for (const scene::Spring& spring : scene.springs) {
      const auto to = spring.to.particle.value_or(static_cast<std::uint32_t>(inverse_mass_.size()));
      if (!spring.to.particle) add(spring.to.point, Vec3(0), 0);
      springs_.push_back({*spring.from.particle, to, spring.stiffness, *spring.rest_length, spring.damping});
    }
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all(inverse_mass_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = get(u_, 6 * i);
    return all;
  }

 protected:
  void step() override {
    stepper_.do_step([this](const State& u, State& du, double /*t*/) { derivative(u, du); }, u_, 0.0, dt_);
  }

 private:
  using State = std::vector<double>;

  struct Spring {
    std::uint32_t from;
    std::uint32_t to;
    double stiffness;
    double rest_length;
    double damping;
  };

  static Vec3 get(const State& u, std::size_t at) { return {u[at], u[at + 1], u[at + 2]}; }
  static void set(State& u, std::size_t at, const Vec3& value) {
    u[at] = value.x;
    u[at + 1] = value.y;
    u[at + 2] = value.z;
  }

  void add(const Vec3& x, const Vec3& v, double inverse_mass) {
    u_.insert(u_.end(), {x.x, x.y, x.z, v.x, v.y, v.z});
    inverse_mass_.push_back(inverse_mass);
  }

  void derivative(const State& u, State& du) const {
    for (std::size_t i = 0; i < inverse_mass_.size(); ++i) {
      set(du, 6 * i, get(u, 6 * i + 3));
      set(du, 6 * i + 3, inverse_mass_[i] > 0 ? gravity_ : Vec3(0));
    }
    for (const Spring& spring : springs_) {
      const std::size_t a = 6 * std::size_t{spring.from};
      const std::size_t b = 6 * std::size_t{spring.to};
      const Vec3 d = get(u, b) - get(u, a);
      const double length = glm::length(d);
      const Vec3 n = d * (1 / length);
      const double rate = glm::dot(get(u, b + 3) - get(u, a + 3), n);
      const Vec3 force = (spring.stiffness * (length - spring.rest_length) + spring.damping * rate) * n;
      set(du, a + 3, get(du, a + 3) + inverse_mass_[spring.from] * force);
      set(du, b + 3, get(du, b + 3) - inverse_mass_[spring.to] * force);
    }
  }

  double dt_;
  Vec3 gravity_;
  State u_;
  std::vector<double> inverse_mass_;
  std::vector<Spring> springs_;
  boost::numeric::odeint::runge_kutta4<State> stepper_;
};

/// One system of all the tracers, stored by component, so that the compiler can use vector instructions.
class OdeintLorenz final : public Odeint {
 public:
  explicit OdeintLorenz(const scene::Scene& scene)
      : dt_(scene.lanes.front().dt), n_(scene.particles.size()), u_(3 * n_) {
    for (std::size_t i = 0; i < 3 * n_; ++i)
      u_[i] = scene.particles[i % n_].position[static_cast<int>(i / n_)];
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all(n_);
    for (std::size_t i = 0; i < n_; ++i) all[i] = {u_[i], u_[n_ + i], u_[2 * n_ + i]};
    return all;
  }

 protected:
  void step() override {
    const auto lorenz = [n = n_](const State& u, State& du, double /*t*/) {
      for (std::size_t i = 0; i < n; ++i) {
        const double x = u[i], y = u[n + i], z = u[2 * n + i];
        du[i] = 10 * (y - x);
        du[n + i] = x * (28 - z) - y;
        du[2 * n + i] = x * y - 8.0 / 3 * z;
      }
    };
    stepper_.do_step(lorenz, u_, 0.0, dt_);
  }

 private:
  using State = std::vector<double>;

  double dt_;
  std::size_t n_;
  State u_;
  boost::numeric::odeint::runge_kutta4<State> stepper_;
};

/// The heat equation on a ring, as a plain loop between its two ends.
class OdeintHeat final : public Odeint {
 public:
  explicit OdeintHeat(const scene::Scene& scene)
      : dt_(scene.lanes.front().dt),
        alpha_(scene.parameters.at(0).value),
        dx_(scene.parameters.at(1).value),
        u_(scene.variables.front().row->values) {}

  std::vector<Vec3> positions() override { return {u_.begin(), u_.end()}; }

 protected:
  void step() override {
    const auto heat = [alpha = alpha_, square = dx_ * dx_](const State& u, State& du, double /*t*/) {
      const std::size_t last = u.size() - 1;
      du[0] = alpha * (u[last] - 2 * u[0] + u[1]) / square;
      for (std::size_t i = 1; i < last; ++i) du[i] = alpha * (u[i - 1] - 2 * u[i] + u[i + 1]) / square;
      du[last] = alpha * (u[last - 1] - 2 * u[last] + u[0]) / square;
    };
    stepper_.do_step(heat, u_, 0.0, dt_);
  }

 private:
  using State = std::vector<double>;

  double dt_;
  double alpha_;
  double dx_;
  State u_;
  boost::numeric::odeint::runge_kutta4<State> stepper_;
};

}  // namespace

std::unique_ptr<Contestant> odeint_heat(const scene::Scene& scene) {
  return std::make_unique<OdeintHeat>(scene);
}

std::unique_ptr<Contestant> odeint_lorenz(const scene::Scene& scene) {
  return std::make_unique<OdeintLorenz>(scene);
}

std::unique_ptr<Contestant> odeint_rk4(const scene::Scene& scene) {
  return std::make_unique<OdeintRk4>(scene);
}

}  // namespace phasebox::bench
