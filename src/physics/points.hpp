#pragma once

// Positions, velocities and forces are stored by component (all x, all y, all z), which suits vector
// instructions. These views read and write them a particle at a time.

#include "base/vec3.hpp"
#include "ode/vector.hpp"

namespace phasebox::physics {

template <class Number>
class PointsOf {
 public:
  PointsOf() = default;
  explicit PointsOf(std::span<Number> values) : data_(values.data()), size_(values.size() / 3) {}
  PointsOf(Number* first, std::size_t count) : data_(first), size_(count) {}
  template <class Other>
  PointsOf(PointsOf<Other> other) : data_(other.axis(0)), size_(other.size()) {}

  std::size_t size() const { return size_; }
  Number* axis(std::size_t which) const { return data_ + which * size_; }

  [[gnu::always_inline]] Vec3 operator[](std::size_t i) const {
    return {data_[i], data_[size_ + i], data_[2 * size_ + i]};
  }

  [[gnu::always_inline]] void set(std::size_t i, const Vec3& value) const {
    data_[i] = value.x;
    data_[size_ + i] = value.y;
    data_[2 * size_ + i] = value.z;
  }

  [[gnu::always_inline]] void add(std::size_t i, const Vec3& change) const { set(i, (*this)[i] + change); }

 private:
  Number* data_ = nullptr;
  std::size_t size_ = 0;
};

using Points = PointsOf<double>;
using ConstPoints = PointsOf<const double>;

}  // namespace phasebox::physics
