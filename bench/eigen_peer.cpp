// The usual implicit cloth step, (M - h D - h² K) dv = h (f + h K v), by Eigen's SimplicialLDLT. The pattern
// is analysed once. K leaves out the dampers, and the sideways stiffness of compressed springs.

#include <Eigen/SparseCholesky>
#include <utility>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

class EigenBaraffWitkin final : public Contestant {
 public:
  explicit EigenBaraffWitkin(scene::Scene scene) : scene_(std::move(scene)), h_(scene_.lanes.front().dt) {}

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all;
    all.reserve(scene_.particles.size());
    for (const scene::Particle& particle : scene_.particles) all.push_back(particle.position);
    return all;
  }

  std::string version() const override {
    return std::to_string(EIGEN_MAJOR_VERSION) + "." + std::to_string(EIGEN_MINOR_VERSION);
  }

 protected:
  void step() override {
    std::vector<scene::Particle>& particles = scene_.particles;
    const auto size = static_cast<Eigen::Index>(3 * particles.size());
    Eigen::VectorXd right(size);
    entries_.clear();
    diagonal_.clear();
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
      diagonal_.emplace_back(particles[i].mass * Eigen::Matrix3d::Identity());
      right.segment<3>(3 * Eigen::Index{i}) = h_ * particles[i].mass * to_eigen(scene_.world.gravity);
    }
    for (const scene::Spring& spring : scene_.springs) add_spring(spring, right);
    for (std::uint32_t i = 0; i < particles.size(); ++i) add_block(i, i, diagonal_[i]);

    Eigen::SparseMatrix<double> matrix(size, size);
    matrix.setFromTriplets(entries_.begin(), entries_.end());
    if (!std::exchange(analysed_, true)) solver_.analyzePattern(matrix);
    solver_.factorize(matrix);
    const Eigen::VectorXd dv = solver_.solve(right);
    for (Eigen::Index i = 0; scene::Particle& particle : particles) {
      if (!particle.fixed) particle.velocity += Vec3(dv[i], dv[i + 1], dv[i + 2]);
      particle.position += h_ * particle.velocity;
      i += 3;
    }
  }

 private:
  static Eigen::Vector3d to_eigen(const Vec3& v) { return {v.x, v.y, v.z}; }

  void add_spring(const scene::Spring& spring, Eigen::VectorXd& right) {
    const std::uint32_t i = *spring.from.particle;
    const std::uint32_t j = *spring.to.particle;
    const scene::Particle& a = scene_.particles[i];
    const scene::Particle& b = scene_.particles[j];
    const Eigen::Vector3d d = to_eigen(b.position - a.position);
    const Eigen::Vector3d dv = to_eigen(b.velocity - a.velocity);
    const double length = d.norm();
    const Eigen::Vector3d n = d / length;
    const Eigen::Matrix3d along = n * n.transpose();
    const double tension = spring.stiffness * (length - *spring.rest_length) + spring.damping * dv.dot(n);
    const double stretch = std::max(length - *spring.rest_length, 0.0);
    const Eigen::Matrix3d k =
        spring.stiffness * (along + stretch / length * (Eigen::Matrix3d::Identity() - along));
    const Eigen::Matrix3d block = h_ * spring.damping * along + h_ * h_ * k;
    const Eigen::Vector3d push = h_ * (tension * n + h_ * k * dv);
    right.segment<3>(3 * Eigen::Index{i}) += push;
    right.segment<3>(3 * Eigen::Index{j}) -= push;
    diagonal_[i] += block;
    diagonal_[j] += block;
    if (!a.fixed && !b.fixed) add_block(std::max(i, j), std::min(i, j), -block);
  }

  void add_block(std::uint32_t row, std::uint32_t column, const Eigen::Matrix3d& block) {
    for (std::uint32_t r = 0; r < 3; ++r) {
      for (std::uint32_t c = 0; c < 3; ++c) entries_.emplace_back(3 * row + r, 3 * column + c, block(r, c));
    }
  }

  scene::Scene scene_;
  double h_;
  std::vector<Eigen::Matrix3d> diagonal_;
  std::vector<Eigen::Triplet<double>> entries_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver_;
  bool analysed_ = false;
};

}  // namespace

std::unique_ptr<Contestant> eigen_baraff_witkin(const scene::Scene& scene) {
  return std::make_unique<EigenBaraffWitkin>(scene);
}

}  // namespace phasebox::bench
