#include "analysis/step_record.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/reference.hpp"
#include "integrators/exact_step.hpp"
#include "integrators/multistep.hpp"

namespace phasebox::analysis {
namespace {

using namespace ode;

constexpr int truth_pieces = 32;

/// The unknowns that are watched, as one node.
Node watched(const Layout& layout, std::size_t particle) {
  Node node = layout.node(particle);
  if (node.width == 3) return node;
  const std::size_t block_end = node.second_order() ? layout.second_order.size() : layout.size();
  return {std::min<std::size_t>(3, block_end - node.first), node.first, 1, node.to_v};
}

Vec3 components(ConstSpan values, const Node& node) {
  Vec3 value{0};
  for (std::size_t axis = 0; axis < node.width; ++axis)
    value[static_cast<int>(axis)] = values[node.index(axis)];
  return value;
}

/// The particle's part of a state and of its slope.
StepPoint point_of(const System& system, ConstSpan u, ConstSpan du, double t, std::size_t particle) {
  const Node node = watched(system.layout(), particle);
  if (!node.second_order()) return {t, components(u, node), components(du, node)};
  return {t, components(u, node), components(u.subspan(node.to_v), node),
          components(du.subspan(node.to_v), node)};
}

StepPoint point_at(System& system, ConstSpan u, double t, std::size_t particle) {
  Vector du(u.size());
  system.derivative(u, t, du);
  return point_of(system, u, du, t, particle);
}

class Recorder final : public System {
 public:
  Recorder(System& real, const StepRequest& request, StepRecord& record, const Progress& progress)
      : real_(real), request_(request), record_(record), progress_(progress) {}

  Layout layout() const override { return real_.layout(); }
  bool depends_on_velocity() const override { return real_.depends_on_velocity(); }

  void derivative(const ConstSpan& u, double t, const Span& du) override {
    real_.derivative(u, t, du);
    note(point_of(real_, u, du, t, request_.particle), u);
  }

  std::vector<Turn> turns() const override { return real_.turns(); }

  void derivative_in_turn(Turn turn, std::optional<Turn> before, ConstSpan u, double t, Span du) override {
    real_.derivative_in_turn(turn, before, u, t, du);
    const Node node = watched(layout(), request_.particle);
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      const std::size_t i = node.index(axis);
      // A flat scene's turn along z moves nothing, and is not worth telling.
      if (i >= turn.first && i < turn.first + turn.count && (axis < 2 || du[i] != 0))
        note(point_at(real_, u, t, request_.particle), u);
    }
  }

  void acceleration(ConstSpan x, ConstSpan v, double t, Span a) override {
    real_.acceleration(x, v, t, a);
    const Node node = watched(layout(), request_.particle);
    note({t, components(x, node), components(v, node), components(a, node)}, x);
  }

  void jacobian(ConstSpan u, double t, Jacobian& out) override {
    real_.jacobian(u, t, out);
    note_jacobian(out);
  }

  void jacobian_for(Purpose purpose, ConstSpan u, double t, Jacobian& out) override {
    real_.jacobian_for(purpose, u, t, out);
    note_jacobian(out);
  }

  void acceleration_without_springs(ConstSpan x, ConstSpan v, double t, Span a) override {
    real_.acceleration_without_springs(x, v, t, a);
    note({t, own_part(x), own_part(v), own_part(a)}, x);
  }

  bool constrain_positions(ConstSpan before, Span x, double t) override {
    const Vec3 free = own_part(x);
    const bool done = real_.constrain_positions(before, x, t);
    record_.push = own_part(x) - free;
    return done;
  }

  void constrain_velocities(ConstSpan x, Span v, double t) override {
    const Vec3 free = own_part(v);
    real_.constrain_velocities(x, v, t);
    record_.kick = own_part(v) - free;
  }

  void relax(const Sweep& sweep, Span x) override {
    const Vec3 before = own_part(x);
    real_.relax(sweep, x);
    record_.push += own_part(x) - before;
  }

 private:
  Vec3 own_part(ConstSpan half) const { return components(half, watched(layout(), request_.particle)); }

  void note_jacobian(const Jacobian& out) {
    if (record_.jacobian) return;
    Jacobian::Entry& own = record_.jacobian.emplace();
    const std::size_t first = request_.particle;
    const std::size_t width = layout().node(first).width;
    const std::size_t nodes = watched(layout(), first).width / width;
    for (const Jacobian::Entry& entry : out.corner(layout(), first, nodes)) {
      const std::size_t row = entry.row - first;
      const std::size_t column = entry.column - first;
      for (std::size_t k = 0; k < width * width; ++k) {
        own.by_x[3 * row + column + k] += entry.by_x[k];
        own.by_v[3 * row + column + k] += entry.by_v[k];
      }
    }
  }

  void note(const StepPoint& at, ConstSpan positions) {
    progress_.report(0);
    record_.evaluations.push_back({at, positions.data() == request_.u.data()});
  }

  System& real_;
  const StepRequest& request_;
  StepRecord& record_;
  const Progress& progress_;
};

std::vector<StepPoint> true_path(System& system, const StepRequest& request, const Progress& progress) {
  std::vector<StepPoint> path;
  integrators::ExactPath truth(system, request.u);
  Vector du(request.u.size());
  const double piece = request.h / truth_pieces;
  for (int i = 0;; ++i) {
    const double t = request.t + i * piece;
    system.derivative(truth.state(), t, du);
    path.push_back(point_of(system, truth.state(), du, t, request.particle));
    if (i == truth_pieces) return path;
    const Progress part = progress.nth(static_cast<std::size_t>(i), truth_pieces);
    if (!truth.advance(t, piece, [&](double share) { part.report(share); })) return {};
  }
}

/// Differentiates the highest known derivative three more times, by differences along the true solution.
void add_derivatives(System& system, const StepRequest& request, std::vector<Vec3>& derivatives,
                     const Progress& progress) {
  const double d = request.h / 64;
  std::array<Vec3, 5> g{};
  for (std::size_t i = 0; i < g.size(); ++i) {
    const double offset = (static_cast<double>(i) - 2) * d;
    const auto u = offset == 0 ? request.u : follow_exactly(system, request.u, request.t, offset, progress);
    if (!u) return;
    const StepPoint point = point_at(system, *u, request.t + offset, request.particle);
    g[i] = system.layout().node(request.particle).second_order() ? point.a : point.v;
  }
  derivatives.push_back((8.0 * (g[3] - g[1]) - (g[4] - g[0])) / (12 * d));
  derivatives.push_back((16.0 * (g[3] - g[2] + g[1] - g[2]) - (g[4] - g[2] + g[0] - g[2])) / (12 * d * d));
  derivatives.push_back(((g[4] - g[0]) - 2.0 * (g[3] - g[1])) / (2 * d * d * d));
}

void note_what_is_kept(const System& system, const StepRequest& request, StepRecord& record) {
  const integrators::Start& start = *request.method.start;
  for (std::size_t k = 0; k < start.kept_numbers.size(); ++k)
    record.kept_numbers[start.kept_numbers[k]] = request.memory.vectors.back()[k];
  for (std::size_t k = 0; k < start.kept_vectors.size(); ++k) {
    const Vector& kept = request.memory.vectors[k];
    // Where x and v are apart, each vector is only as long as x.
    record.kept_vectors[start.kept_vectors[k]] =
        request.method.needs_acceleration
            ? StepPoint{request.t, components(kept, watched(system.layout(), request.particle))}
            : point_of(system, kept, kept, request.t, request.particle);
  }
}

void note_earlier_steps(const System& system, const StepRequest& request, StepRecord& record) {
  const std::vector<Vector>& past = request.memory.vectors;
  const std::size_t known = record.starts_afresh ? 0 : past.size() / 2;
  record.starts_afresh = known + 1 < request.method.multistep->steps();
  for (std::size_t i = 0; i < 2 * known && !record.starts_afresh; ++i)
    record.kept_vectors[integrators::kept_name(i)] =
        point_of(system, past[i], past[i], request.t, request.particle);
}

}  // namespace

StepRecord record_step(System& system, StepRequest request, const Progress& progress) {
  const std::size_t particle = request.particle;
  StepRecord record{.second_order = system.layout().node(particle).second_order(),
                    .h = request.h,
                    .start = point_at(system, request.u, request.t, particle)};

  record.autonomous = std::ranges::all_of(std::array{0.37, 0.5, 1.0}, [&](double share) {
    const StepPoint later = point_at(system, request.u, request.t + share * request.h, particle);
    return later.v == record.start.v && later.a == record.start.a;
  });

  // A one-step method's memory only saves it an evaluation, which should be seen.
  if (!request.method.remembers()) request.memory.forget();
  record.starts_afresh = !request.memory.left_by(request.h);
  if (request.method.two_step() && !record.starts_afresh) {
    const Vector& kept = request.memory.vectors[0];
    record.remembered = point_of(system, kept, kept, request.t - request.h, particle);
  }
  if (request.method.start && !record.starts_afresh) note_what_is_kept(system, request, record);
  const auto& multistep = request.method.multistep;
  if (multistep) note_earlier_steps(system, request, record);

  Recorder recorder(system, request, record, progress);
  Equation f(recorder);
  Vector next(request.u.size());
  const Outcome outcome =
      request.method.make(request.options)->step(f, request.u, request.t, request.h, next, request.memory);
  // The many small steps that find a true starting value are no part of the method.
  if (multistep && !multistep->starter && record.starts_afresh)
    record.evaluations.resize(multistep->uses_old_slopes() ? 1 : 0);
  if (outcome.failure) {
    record.failure = outcome.failure;
  } else if (!std::isfinite(outcome.error) || !std::isfinite(max_norm(next))) {
    record.failure = "the step is too long to give any result";
  } else {
    record.end = point_at(system, next, request.t + request.h, particle);
    if (request.method.adaptive()) record.error = outcome.error;
    if (Vector finished = next; system.finish_step(finished) && finished != next)
      record.projected = point_at(system, finished, request.t + request.h, particle);
  }

  record.truth = true_path(system, request, progress);
  record.derivatives = {record.start.x, record.start.v};
  if (record.second_order) record.derivatives.push_back(record.start.a);
  if (!record.truth.empty()) add_derivatives(system, request, record.derivatives, progress.part(1, 1));
  return record;
}

}  // namespace phasebox::analysis
