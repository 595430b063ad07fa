#include <box2d/box2d.h>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

void attach(b2Body& body, const b2Shape& shape, double restitution) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.density = 1;
  fixture.friction = 0;
  fixture.restitution = static_cast<float>(restitution);
  if (restitution == 1) fixture.restitutionThreshold = 0;
  body.CreateFixture(&fixture);
}

class Box2dDiscs final : public Contestant {
 public:
  Box2dDiscs(const scene::Scene& scene, double scale)
      : dt_(static_cast<float>(scene.lanes.front().dt)), scale_(scale), world_(scaled(scene.world.gravity)) {
    world_.SetAllowSleeping(false);
    const b2BodyDef still;
    b2Body* const box = world_.CreateBody(&still);
    for (const scene::Wall& wall : scene.walls) {
      b2EdgeShape edge;
      // A long edge stands for a half-space.
      const Vec3 along = wall.normal ? 50.0 * Vec3(wall.normal->y, -wall.normal->x, 0) : Vec3(0);
      edge.SetTwoSided(scaled(wall.from - along), scaled(wall.normal ? wall.from + along : wall.to));
      attach(*box, edge, wall.restitution);
    }
    for (const scene::Particle& particle : scene.particles) {
      b2BodyDef disc;
      disc.type = b2_dynamicBody;
      disc.fixedRotation = true;
      disc.position = scaled(particle.position);
      disc.linearVelocity = scaled(particle.velocity);
      b2CircleShape circle;
      circle.m_radius = static_cast<float>(scale * particle.radius);
      attach(*discs_.emplace_back(world_.CreateBody(&disc)), circle, scene.contacts.restitution);
    }
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all;
    all.reserve(discs_.size());
    for (const b2Body* disc : discs_)
      all.emplace_back(disc->GetPosition().x / scale_, disc->GetPosition().y / scale_, 0);
    return all;
  }

  std::string version() const override {
    return std::to_string(b2_version.major) + "." + std::to_string(b2_version.minor);
  }

 protected:
  void step() override { world_.Step(dt_, 8, 3); }

 private:
  b2Vec2 scaled(const Vec3& v) const {
    return {static_cast<float>(scale_ * v.x), static_cast<float>(scale_ * v.y)};
  }

  float dt_;
  double scale_;
  b2World world_;
  std::vector<b2Body*> discs_;
};

}  // namespace

std::unique_ptr<Contestant> box2d_discs(const scene::Scene& scene, double scale) {
  return std::make_unique<Box2dDiscs>(scene, scale);
}

}  // namespace phasebox::bench
