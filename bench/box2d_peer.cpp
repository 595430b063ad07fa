#include <box2d/box2d.h>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

/// Box2D is tuned for bodies about a metre across.
constexpr double scale = 50;

b2Vec2 scaled(const Vec3& v) { return {static_cast<float>(scale * v.x), static_cast<float>(scale * v.y)}; }

void attach(b2Body& body, const b2Shape& shape) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.density = 1;
  fixture.friction = 0;
  fixture.restitution = 1;
  fixture.restitutionThreshold = 0;
  body.CreateFixture(&fixture);
}

class Box2dDiscs final : public Contestant {
 public:
  explicit Box2dDiscs(const scene::Scene& scene) : dt_(static_cast<float>(scene.lanes.front().dt)) {
    const b2BodyDef still;
    b2Body* const box = world_.CreateBody(&still);
    for (const scene::Wall& wall : scene.walls) {
      b2EdgeShape edge;
      edge.SetTwoSided(scaled(wall.from), scaled(wall.to));
      attach(*box, edge);
    }
    for (const scene::Particle& particle : scene.particles) {
      b2BodyDef disc;
      disc.type = b2_dynamicBody;
      disc.fixedRotation = true;
      disc.position = scaled(particle.position);
      disc.linearVelocity = scaled(particle.velocity);
      b2CircleShape circle;
      circle.m_radius = static_cast<float>(scale * particle.radius);
      attach(*discs_.emplace_back(world_.CreateBody(&disc)), circle);
    }
  }

  std::vector<Vec3> positions() override {
    std::vector<Vec3> all;
    all.reserve(discs_.size());
    for (const b2Body* disc : discs_)
      all.emplace_back(disc->GetPosition().x / scale, disc->GetPosition().y / scale, 0);
    return all;
  }

  std::string version() const override {
    return std::to_string(b2_version.major) + "." + std::to_string(b2_version.minor);
  }

 protected:
  void step() override { world_.Step(dt_, 8, 3); }

 private:
  float dt_;
  b2World world_{{0, 0}};
  std::vector<b2Body*> discs_;
};

}  // namespace

std::unique_ptr<Contestant> box2d_discs(const scene::Scene& scene) {
  return std::make_unique<Box2dDiscs>(scene);
}

}  // namespace phasebox::bench
