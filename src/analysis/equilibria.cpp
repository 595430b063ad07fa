// Newton's method from points all over a box. Lengths are in units of the box, and each rate in units of its
// usual size there, so that the scene's own units do not matter.

#include "analysis/equilibria.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>
#include <utility>

#include "scene/variables.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {
namespace {

using glm::dmat2;
using glm::dvec2;

/// Rounding blurs a multiple root by about this much of the box.
constexpr double blur = 1e-5;
constexpr double rounding = 1e-12;

bool is_finite(dvec2 v) { return std::isfinite(v.x + v.y); }
double trace(const dmat2& m) { return m[0][0] + m[1][1]; }

bool is_singular(const dmat2& m) {
  return !(std::abs(glm::determinant(m)) >
           rounding * (std::abs(m[0][0] * m[1][1]) + std::abs(m[0][1] * m[1][0])));
}

class RootSearch {
 public:
  RootSearch(PhaseField& field, PhaseBox box) : field_(field), size_(box.high - box.low) {
    const bool lone = field.names().size() == 1;
    // Steps of the golden ratio spread points evenly, and put no two on one line along an axis.
    constexpr int count = 1000;
    for (int i = 0; i <= count; ++i) {
      const dvec2 at =
          box.low + size_ * dvec2(static_cast<double>(i) / count, glm::fract(i * std::numbers::phi));
      starts_.emplace_back(at.x, lone ? 0 : at.y);
    }
    // Models are often singular at the origin, where Newton's method cannot arrive from elsewhere.
    starts_.insert(starts_.begin(), dvec2(0));
    for (int axis = 0; axis < 2; ++axis) usual_[axis] = usual_size(axis);
  }

  const std::vector<dvec2>& starts() const { return starts_; }
  double distance(dvec2 a, dvec2 b) const { return glm::length((a - b) / size_); }

  std::optional<dvec2> root_from(dvec2 at) {
    constexpr int most_iterations = 100;  // A triple root comes only a third nearer in each.
    const dvec2 start = at;
    double moved = HUGE_VAL;
    for (int i = 0; i < most_iterations && distance(at, start) < 0.25; ++i) {
      const dvec2 f = rates(at);
      if (f == dvec2(0)) return at;
      const dmat2 slope = jacobian(at);
      dvec2 step = is_singular(slope) ? descent(slope, f) : -(glm::inverse(slope) * f);
      const double before = std::exchange(moved, glm::length(step));
      if (!std::isfinite(moved)) return std::nullopt;
      if (moved < 1e-17 || (moved < blur && moved >= before)) break;
      for (int k = 0; k < 30 && !is_finite(rates(at + size_ * step)); ++k) step /= 2;
      at += size_ * step;
    }
    return moved < blur && glm::length(rates(at)) < 1e-7 ? std::optional(at) : std::nullopt;
  }

  /// False if a point a little way off leads to another equilibrium as near.
  bool is_isolated(dvec2 root) {
    constexpr double way = 1e-2;
    int others = 0;
    for (const dvec2 direction : {dvec2(1, 0), dvec2(-1, 0), dvec2(0, 1), dvec2(0, -1)}) {
      dvec2 at = root + way * size_ * direction;
      for (int i = 0; i < 20 && rates(at) != dvec2(0); ++i) at += size_ * descent(jacobian(at), rates(at));
      if (glm::length(rates(at)) < rounding && distance(at, root) > way / 2) ++others;
    }
    return others == 0;
  }

  /// True if an eigenvalue is 0, as far as one can tell from where the root lies.
  bool is_degenerate(dvec2 root) {
    const double here = glm::determinant(jacobian(root));
    const auto differs = [&](dvec2 direction) {
      return std::abs(glm::determinant(jacobian(root + blur * size_ * direction)) - here) >= std::abs(here);
    };
    return is_singular(jacobian(root)) ||
           std::ranges::any_of(std::array{dvec2(1, 0), dvec2(-1, 0), dvec2(0, 1), dvec2(0, -1)}, differs);
  }

 private:
  double usual_size(int axis) {
    std::vector<double> sizes;
    for (const dvec2 at : starts_) {
      if (const double size = std::abs(field_.rates(at)[axis]); size > 0 && std::isfinite(size))
        sizes.push_back(size);
    }
    if (sizes.empty()) return 1;
    const auto median = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, median);
    return *median;
  }

  dvec2 rates(dvec2 at) { return field_.rates(at) / usual_; }

  dmat2 jacobian(dvec2 at) {
    const dmat2 slope = field_.jacobian(at);
    return {size_.x * slope[0] / usual_, size_.y * slope[1] / usual_};
  }

  /// Straight downhill in |f|. Where the Jacobian has rank 1, that is the shortest step to a root.
  static dvec2 descent(const dmat2& slope, dvec2 f) {
    return -(glm::transpose(slope) * f) / (glm::dot(slope[0], slope[0]) + glm::dot(slope[1], slope[1]));
  }

  PhaseField& field_;
  dvec2 size_;
  dvec2 usual_{1};
  std::vector<dvec2> starts_;
};

std::vector<Complex> eigenvalues_of(const dmat2& slope) {
  const double det = glm::determinant(slope);
  const double mean = std::abs(trace(slope)) > 1e-9 * std::sqrt(std::abs(det)) ? trace(slope) / 2 : 0;
  const double gap = mean * mean - det;
  if (gap < -rounding * det) return {{mean, std::sqrt(-gap)}, {mean, -std::sqrt(-gap)}};
  // The smaller comes from the product, where a difference would lose its digits.
  const double larger = mean + std::copysign(std::sqrt(std::max(gap, 0.0)), mean);
  const double smaller = larger == 0 ? 0 : det / larger;
  return {std::max(larger, smaller), std::min(larger, smaller)};
}

Equilibrium::Kind kind_of(Complex first, Complex last) {
  if (first.imag() != 0)
    return first.real() == 0  ? Equilibrium::Kind::centre
           : first.real() < 0 ? Equilibrium::Kind::stable_spiral
                              : Equilibrium::Kind::unstable_spiral;
  return first.real() < 0  ? Equilibrium::Kind::stable_node
         : last.real() > 0 ? Equilibrium::Kind::unstable_node
                           : Equilibrium::Kind::saddle;
}

/// The box round the origin and the first steps, short of any blow-up, with as much again on each side.
PhaseBox box_of_motion(const std::shared_ptr<const physics::Model>& model, const scene::Lane& settings,
                       const PhaseField& field) {
  const std::size_t most_steps = 1 + 2000 / (1 + model->size() / 100);  // Fewer for a crowd of tracers.
  const scene::Scene& scene = model->scene();
  const std::vector<scene::Unknown> unknowns = scene::unknowns(scene);
  step::Lane lane(model, settings);
  const double start = ode::max_norm(lane.state().u);
  const double furthest = 1e3 * std::max(start, 1.0);
  PhaseBox box{dvec2(0), dvec2(0)};
  const auto take_in = [&](dvec2 at) { box = {glm::min(box.low, at), glm::max(box.high, at)}; };
  for (std::size_t i = 0;
       i < most_steps && (i == 0 || lane.step()) && ode::max_norm(lane.state().u) < furthest; ++i) {
    for (std::size_t k = 0; k < model->size(); ++k) take_in(dvec2(lane.position(k)));
    if (unknowns.empty()) continue;
    const std::vector<double>& values = lane.state().variables;
    take_in({values[unknowns[0].slot], field.names().size() > 1 ? values[unknowns[1].slot] : 0});
  }
  dvec2 size = box.high - box.low;
  for (int axis = 0; axis < 2; ++axis)
    size[axis] = size[axis] > 0 ? size[axis] : std::max(size[1 - axis], 1.0);
  return {box.low - size, box.high + size};
}

}  // namespace

std::string_view word_for(Equilibrium::Kind kind) {
  return std::array{"stable node",     "unstable node", "saddle",    "stable spiral",
                    "unstable spiral", "centre",        "degenerate"}[static_cast<std::size_t>(kind)];
}

std::vector<Equilibrium> find_equilibria(PhaseField& field, PhaseBox box) {
  RootSearch search(field, box);
  const dvec2 size = box.high - box.low;
  std::vector<Equilibrium> all;
  std::optional<Equilibrium> of_many;
  for (const dvec2 start : search.starts()) {
    std::optional<dvec2> root = search.root_from(start);
    if (!root || glm::clamp(*root, box.low - rounding * size, box.high + rounding * size) != *root) continue;
    const auto is_it = [&](const Equilibrium& known) {
      return search.distance(known.state, *root) < 10 * blur;
    };
    if (std::ranges::any_of(all, is_it)) continue;
    for (int axis = 0; axis < 2; ++axis) {
      if (std::abs((*root)[axis]) < 1e-15 * size[axis]) (*root)[axis] = 0;
    }
    const dmat2 slope = field.jacobian(*root);
    Equilibrium found{
        .state = *root,
        .eigenvalues = field.names().size() == 1 ? std::vector<Complex>{slope[0][0]} : eigenvalues_of(slope)};
    if (search.is_degenerate(*root)) {
      found.isolated = search.is_isolated(*root);
    } else {
      found.kind = kind_of(found.eigenvalues.front(), found.eigenvalues.back());
    }
    const dvec2 middle = box.low + size / 2.0;
    if (found.isolated) {
      all.push_back(std::move(found));
    } else if (!of_many || search.distance(*root, middle) < search.distance(of_many->state, middle)) {
      of_many = std::move(found);
    }
  }
  if (of_many) all.push_back(*of_many);
  std::ranges::sort(all, {}, [&](const Equilibrium& each) {
    return std::pair(std::round(each.state.x / size.x / blur), each.state.y);
  });
  return all;
}

std::optional<std::vector<Equilibrium>> equilibria_in_view(const std::shared_ptr<const physics::Model>& model,
                                                           const scene::Lane& lane) {
  const scene::Scene& scene = model->scene();
  PhaseField field(scene);
  if (field.names().empty() || !field.autonomous()) return std::nullopt;
  field.load(model->variables().start(), scene.start);
  const scene::View& view = scene.view;
  const bool shows_unknowns = !scene::stage_field(scene).axes.empty();
  if (!shows_unknowns || (!view.width && !view.height))
    return find_equilibria(field, box_of_motion(model, lane, field));

  const bool lone = field.names().size() == 1;  // It is then drawn upwards, against t.
  const dvec2 half =
      dvec2(view.width ? *view.width : *view.height, view.height ? *view.height : *view.width) / 2.0;
  dvec2 middle(0);
  if (view.center) {
    middle = lone ? dvec2(view.center->y, 0) : dvec2(*view.center);
  } else {
    const PhaseBox motion = box_of_motion(model, lane, field);
    middle = (motion.low + motion.high) / 2.0;
  }
  const dvec2 reach = lone ? dvec2(half.y) : half;
  return find_equilibria(field, {middle - reach, middle + reach});
}

}  // namespace phasebox::analysis
