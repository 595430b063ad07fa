// Bullet's soft body: position-based links, in single precision as it ships. Only the links are solved, with
// one iteration. It has no world around it, and so spends nothing on collisions.

#include <BulletSoftBody/btSoftBody.h>

#include <algorithm>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

btVector3 to_bullet(const Vec3& v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

class BulletCloth final : public Contestant {
 public:
  explicit BulletCloth(const scene::Scene& scene) : h_(static_cast<btScalar>(scene.lanes.front().dt)) {
    world_.m_gravity = to_bullet(scene.world.gravity);
    std::vector<btVector3> places;
    std::vector<btScalar> masses;
    for (const scene::Particle& particle : scene.particles) {
      places.push_back(to_bullet(particle.position));
      masses.push_back(particle.fixed ? 0 : static_cast<btScalar>(particle.mass));
    }
    body_ =
        std::make_unique<btSoftBody>(&world_, static_cast<int>(places.size()), places.data(), masses.data());
    // In the order of Phasebox's own sweep. Row by row, one iteration a step blows up.
    std::vector<scene::Spring> springs = scene.springs;
    std::ranges::stable_sort(springs, {}, [](const scene::Spring& spring) {
      const std::uint32_t gap = *spring.to.particle - *spring.from.particle;
      return std::pair(gap, *spring.from.particle / gap % 2);
    });
    for (const scene::Spring& spring : springs)
      body_->appendLink(static_cast<int>(*spring.from.particle), static_cast<int>(*spring.to.particle));
    body_->m_cfg.piterations = 1;
    body_->m_cfg.collisions = 0;
    body_->predictMotion(0);  // It works out the links' constants.
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all;
    for (int i = 0; i < body_->m_nodes.size(); ++i) {
      const btVector3& x = body_->m_nodes[i].m_x;
      all.emplace_back(x.x(), x.y(), x.z());
    }
    return all;
  }

  std::string version() const override {
    return std::to_string(btGetVersion() / 100) + "." + std::to_string(btGetVersion() % 100);
  }

 protected:
  /// The free move is written out, since predictMotion would also refit a tree of bounding boxes.
  void step() override {
    body_->m_sst.sdt = h_;
    body_->m_sst.isdt = 1 / h_;
    for (int i = 0; i < body_->m_nodes.size(); ++i) {
      btSoftBody::Node& node = body_->m_nodes[i];
      node.m_q = node.m_x;
      if (node.m_im > 0) node.m_v += h_ * world_.m_gravity;
      node.m_x += h_ * node.m_v;
    }
    body_->solveConstraints();
  }

 private:
  btScalar h_;
  btSoftBodyWorldInfo world_;
  std::unique_ptr<btSoftBody> body_;
};

}  // namespace

std::unique_ptr<Contestant> bullet_cloth(const scene::Scene& scene) {
  return std::make_unique<BulletCloth>(scene);
}

}  // namespace phasebox::bench
