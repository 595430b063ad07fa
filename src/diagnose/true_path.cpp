#include "diagnose/true_path.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/reference.hpp"
#include "step/lane.hpp"

namespace phasebox::diagnose {
namespace {

struct TooFar {};

bool has_events(const physics::Model& model) {
  const scene::Scene& scene = model.scene();
  return model.has_contacts() || !scene.rules.empty() || !scene.emitters.empty() || scene.reverse_at ||
         std::ranges::any_of(scene.cautions,
                             [](const scene::Caution& caution) { return !caution.assignments.empty(); });
}

}  // namespace

std::optional<double> TruePath::error(const ode::Vector& u, std::span<const std::size_t> entries, double t,
                                      std::size_t rows, const analysis::Progress& progress) {
  const physics::Model& model = *equations_->model();
  if (!known_.contains(t)) {
    // A long table is worth a long wait, and one whose time has run away is not.
    std::size_t steps_left =
        (4'000'000 + 100 * std::min<std::size_t>(rows, 400'000)) / (model.layout().size() + 10) + 1;
    const analysis::Progress bounded([&](double) {
      if (--steps_left == 0) throw TooFar();
      if (steps_left % 1024 == 0) progress.report(1);
      return true;
    });
    try {
      known_[t] = analysis::reference_at(equations_->model(), model.scene().simulation, t, bounded).u;
    } catch (const TooFar&) {
      known_[t] = std::nullopt;
    } catch (const std::runtime_error&) {
      known_[t] = std::nullopt;  // The true solution ends before t.
    }
  }
  const std::optional<ode::Vector>& truth = known_[t];
  if (!truth) return std::nullopt;
  ode::Vector seen = *truth;
  for (const std::size_t entry : entries) seen[entry] = u[entry];
  const double distance = norm_(seen, *truth);
  return std::isfinite(distance) ? std::optional(distance) : std::nullopt;
}

std::optional<int> TruePath::order_of(Program program, const Evidence& evidence, Effort& effort) {
  const Clock& clock = evidence.clock();
  const auto steps = static_cast<double>((clock.first + evidence.rows() - 1) * program.stride);
  const double h = clock.interval / static_cast<double>(program.stride);
  // Long enough for the error to stand clear of rounding, and short enough for chaos not to.
  const Clock once{clock.start, h * std::min(steps, std::clamp(std::round(steps / 8), 8.0, 500.0))};
  std::optional<double> slope;
  std::optional<double> before;
  for (program.stride = 8; program.stride <= 1024; program.stride *= 2) {
    Replay replay(program, once, effort);
    const ode::Vector& u = replay.at(1);
    const std::optional<double> now = error(u, evidence.entries(), once.time(1));
    if (now && *now < 1e-11 * ode::max_norm(u)) break;
    if (before) slope = now ? std::log2(*before / *now) : 0;
    before = now;
  }
  return slope ? std::optional(std::max(static_cast<int>(std::lround(*slope)), 0)) : std::nullopt;
}

std::optional<int> TruePath::order_like(const Evidence& evidence, std::size_t stride, Effort& effort) {
  const std::size_t i = std::min<std::size_t>(evidence.rows() - 1, 8);
  const std::size_t row = evidence.clock().first + i;
  const auto error_of = [&](const ode::Vector& u) {
    return error(u, evidence.entries(), evidence.clock().time(row));
  };
  ode::Vector printed = equations_->model()->start();
  for (std::size_t j = 0; j < evidence.entries().size(); ++j)
    printed[evidence.entries()[j]] = evidence.value(i, j);
  const std::optional<double> own = error_of(printed);
  if (!own || *own < 10 * evidence.rounding(i, 0)) return std::nullopt;
  std::optional<int> order;
  double least = std::log(5);
  for (const char* id : {"euler", "heun", "bs3", "rk4"}) {
    const Program program{integrators::find_builtin(id), equations_, stride};
    const std::optional<double> other = error_of(Replay(program, evidence.clock(), effort).at(row));
    if (!other) continue;
    const double apart = std::log(*own / *other);
    if (program.method->order == 1 && apart > least) return 0;
    if (std::abs(apart) < least) order = program.method->order;
    least = std::min(least, std::abs(apart));
  }
  return order;
}

// An event is whatever makes a lane leave the plain loop's path. Methods meet it at different times.
std::size_t TruePath::last_calm_row(const Clock& clock, std::size_t most, std::size_t stride,
                                    Effort& effort) const {
  if (!has_events(*equations_->model())) return most;

  scene::Scene scene = equations_->model()->scene();
  std::erase_if(scene.cautions, [](const scene::Caution& caution) { return caution.assignments.empty(); });
  scene::Lane settings = scene.simulation;
  settings.dt =
      clock.even() ? clock.interval / static_cast<double>(stride) : clock.uneven.back() - clock.start;
  settings.precision = scene::Precision::full;
  settings.switches = false;
  const Equations acting(std::move(scene));
  for (const char* id : {"rk4", "euler", "linearized-euler"}) {
    const Program program{integrators::find_builtin(id), equations_, stride};
    Replay replay(program, clock, effort);
    step::Lane lane(acting.model(), settings, *program.method);
    for (std::size_t row = 1; row <= most; ++row) {
      const ode::Vector& u = replay.at(row);
      if (!(ode::max_norm(u) < 1e50)) break;
      lane.run_until(clock.time(row));
      if (!(norm_(u, lane.state().u) <= 1e-9 * ode::max_norm(u))) most = row - 1;
    }
  }
  return most;
}

}  // namespace phasebox::diagnose
