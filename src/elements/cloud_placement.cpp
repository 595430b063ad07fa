// A cloud is placed by throwing darts: draw a point, and keep it if it is clear. Darts jam long before the
// box is full, so a dense cloud takes random seats in square rows instead.
//
// The standard fixes mt19937_64's output but not its distributions, and sin and cos differ between systems.
// Using none of those keeps a cloud the same everywhere.

#include "elements/cloud_placement.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/vector_int3.hpp>
#include <numeric>
#include <random>

namespace phasebox::elements {
namespace {

using scene::Body;
using scene::Cloud;
using scene::Start;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  Vec3 in_unit_cube() { return {fraction(), fraction(), fraction()}; }

  Vec3 direction(bool planar) {
    while (true) {
      const Vec3 point = (2.0 * in_unit_cube() - 1.0) * Vec3(1, 1, planar ? 0 : 1);
      const double length = glm::length(point);
      if (length <= 1 && length > 1e-3) return point / length;
    }
  }

 private:
  std::mt19937_64 engine_;
};

/// Answers whether a new particle of the cloud would overlap a body. Each cell of the box lists the bodies
/// that reach into it.
class Occupancy {
 public:
  Occupancy(const Cloud& cloud, const std::vector<Body>& bodies) : cloud_(cloud), bodies_(bodies) {
    const Vec3 extent = cloud.max - cloud.min;
    cell_ = std::max({4 * cloud.radius, std::max({extent.x, extent.y, extent.z}) / 0x1p20, 1e-300});
    const auto counts = [&] { return glm::floor(extent / cell_) + 1.0; };
    while (counts().x * counts().y * counts().z > 2.0 * cloud.count + 64) cell_ *= 1.25;
    counts_ = counts();
    heads_.assign(index(counts_ - 1) + 1, none);
  }

  /// Lists the bodies that have been appended since the last call. False if the box is buried in them.
  bool update() {
    for (; listed_ < bodies_.size(); ++listed_) {
      const Body& body = bodies_[listed_];
      const double reach = body.radius + cloud_.radius;
      if (reach == 0 ||
          glm::distance(body.position, glm::clamp(body.position, cloud_.min, cloud_.max)) > reach) {
        continue;
      }
      const glm::ivec3 low = cell_of(body.position - reach);
      const glm::ivec3 high = cell_of(body.position + reach);
      for (glm::ivec3 cell = low; cell.z <= high.z; ++cell.z) {
        for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
          for (cell.x = low.x; cell.x <= high.x; ++cell.x) add(index(cell));
        }
      }
      if (entries_.size() > 8 * (bodies_.size() + heads_.size()) + 1'000'000) return false;
    }
    return true;
  }

  bool is_clear(Vec3 point) const {
    for (auto at = heads_[index(cell_of(point))]; at != none; at = entries_[at].next) {
      const Body& body = bodies_[entries_[at].body];
      if (glm::distance(point, body.position) < body.radius + cloud_.radius) return false;
    }
    return true;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Entry {
    std::uint32_t body;
    std::uint32_t next;
  };

  void add(std::size_t cell) {
    entries_.push_back({static_cast<std::uint32_t>(listed_), heads_[cell]});
    heads_[cell] = static_cast<std::uint32_t>(entries_.size() - 1);
  }

  glm::ivec3 cell_of(Vec3 point) const {
    return glm::clamp((point - cloud_.min) / cell_, Vec3(0), Vec3(counts_ - 1));
  }

  std::size_t index(glm::ivec3 cell) const {
    return (static_cast<std::size_t>(cell.z) * counts_.y + cell.y) * counts_.x + cell.x;
  }

  const Cloud& cloud_;
  const std::vector<Body>& bodies_;
  double cell_ = 0;
  glm::ivec3 counts_{1};
  std::vector<std::uint32_t> heads_;
  std::vector<Entry> entries_;
  std::size_t listed_ = 0;
};

/// Along each axis. Neighbours keep a hair apart, so that rounding cannot make them overlap.
Vec3 seat_counts(const Cloud& cloud) {
  return glm::floor((cloud.max - cloud.min) / (2 * cloud.radius * (1 + 1e-9))) + 1.0;
}

Body body_at(const Cloud& cloud, Vec3 position, Dice& dice) {
  return {position, cloud.speed * dice.direction(cloud.planar), cloud.mass, cloud.radius};
}

bool throw_darts(const Cloud& cloud, std::vector<Body>& bodies) {
  Dice dice(cloud.seed);
  Occupancy occupancy(cloud, bodies);
  if (!occupancy.update()) return false;
  std::size_t placed = 0;
  for (std::size_t misses = 0; placed < cloud.count && misses < 20 * placed + 100'000;) {
    const Vec3 point = cloud.min + dice.in_unit_cube() * (cloud.max - cloud.min);
    if (occupancy.is_clear(point)) {
      bodies.push_back(body_at(cloud, point, dice));
      occupancy.update();
      ++placed;
    } else {
      ++misses;
    }
  }
  return placed == cloud.count;
}

bool take_seats(const Cloud& cloud, std::vector<Body>& bodies) {
  Dice dice(cloud.seed);
  Occupancy others(cloud, bodies);
  if (!others.update()) return false;
  const Vec3 counts = seat_counts(cloud);
  const auto across = static_cast<std::uint32_t>(counts.x);
  const auto up = static_cast<std::uint32_t>(counts.y);
  std::vector<std::uint32_t> seats(static_cast<std::size_t>(cloud_capacity(cloud)));
  std::iota(seats.begin(), seats.end(), 0U);
  const std::size_t wanted = bodies.size() + cloud.count;
  for (; bodies.size() < wanted && !seats.empty(); seats.pop_back()) {
    std::swap(seats[dice.below(seats.size())], seats.back());
    const glm::ivec3 seat(seats.back() % across, seats.back() / across % up, seats.back() / across / up);
    const Vec3 point = cloud.min + Vec3(seat) / glm::max(counts - 1.0, 1.0) * (cloud.max - cloud.min);
    if (others.is_clear(point)) bodies.push_back(body_at(cloud, point, dice));
  }
  return bodies.size() == wanted;
}

}  // namespace

double cloud_capacity(const Cloud& cloud) {
  if (cloud.radius == 0) return HUGE_VAL;
  const Vec3 counts = seat_counts(cloud);
  return counts.x * counts.y * counts.z;
}

double widest_spacing(const Cloud& cloud) {
  Cloud trial = cloud;
  trial.radius = glm::distance(cloud.min, cloud.max) / 2;
  while (cloud_capacity(trial) < cloud.count) trial.radius *= 0.99;
  return 2 * trial.radius;
}

bool is_overcrowded(const Cloud& cloud, std::span<const Cloud> earlier) {
  double seats_wanted = cloud.count;
  for (const Cloud& other : earlier) {
    const bool inside =
        glm::min(cloud.min, other.min) == cloud.min && glm::max(cloud.max, other.max) == cloud.max;
    if (inside && other.radius >= cloud.radius && other.state.empty()) seats_wanted += other.count;
  }
  if (!cloud.state.empty() || seats_wanted <= cloud_capacity(cloud)) return false;
  // A few may still fit where square rows do not, as two do across a diagonal.
  std::vector<Body> trial;
  return seats_wanted > 1000 || !place_cloud(cloud, trial);
}

bool place_cloud(const Cloud& cloud, std::vector<Body>& bodies) {
  for (const Start& start : cloud.state)
    bodies.push_back({start.position, start.velocity, cloud.mass, cloud.radius});
  if (!cloud.state.empty()) return true;
  const std::size_t before = bodies.size();
  const double capacity = cloud_capacity(cloud);
  const bool darts_would_jam = cloud.count > 1000 && cloud.count > 0.55 * capacity;
  if (darts_would_jam || !throw_darts(cloud, bodies)) {
    bodies.resize(before);
    if (capacity > 8.0 * cloud.count + 10'000 || !take_seats(cloud, bodies)) return false;
  }
  // Scenes name particles by these numbers, so the order is part of the format. Contacts sort for themselves.
  if (cloud.count > 1000) {
    std::ranges::stable_sort(std::span(bodies).subspan(before), {},
                             [](const Body& body) { return body.position.y; });
  }
  return true;
}

}  // namespace phasebox::elements
