#include "analysis/stability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <stdexcept>

#include "analysis/amplifier.hpp"
#include "analysis/stability_watch.hpp"
#include "analysis/stiffest.hpp"
#include "elements/registry.hpp"
#include "integrators/multistep.hpp"
#include "scene/kind.hpp"
#include "scene/particles.hpp"
#include "sim/error_norm.hpp"
#include "step/lane.hpp"
#include "step/methods.hpp"

namespace phasebox::analysis {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// The modes that count and can be judged one by one, the largest first, without repeats or mirror images.
std::vector<Mode> single_modes(const Spectrum& spectrum, const Amplifier& amplifier) {
  std::vector<Mode> modes =
      amplifier.splits_state() ? Spectrum{.separate = spectrum.separate}.modes() : spectrum.modes();
  if (!amplifier.splits_state())
    modes.insert(modes.end(), spectrum.range_edge.begin(), spectrum.range_edge.end());
  std::erase_if(modes,
                [&](const Mode& mode) { return !spectrum.counts(mode.lambda) || mode.lambda.imag() < 0; });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());
  return modes;
}

std::span<const CoupledModes> coupled_modes(const Spectrum& spectrum, const Amplifier& amplifier) {
  return std::span(spectrum.coupled).first(amplifier.splits_state() ? spectrum.coupled.size() : 0);
}

/// A search for the step at which growth first passes 1.
struct Search {
  std::function<double(double h)> growth;
  double rate;    ///< |λ|
  double from;    ///< A value of h|λ| below which growth has not come back under 1.
  double noise;   ///< In growth.
  bool undamped;  ///< Growth is 1 in truth, so a method's may lie above 1 at every step.

  /// `never` if it does not pass 1 below `cap`.
  double run(double cap) const {
    double above = from / rate;
    while (growth(above) <= 1 + growth_margin) {
      const double z = above * rate;
      if (z > 1e6 || above > 2 * cap) return never;
      above *= z > 0.2 && z < 20 ? 1.04 : 2;
    }
    double below = above / 1.04;
    while (growth(below) > 1 + noise) {
      if (below * rate < 1e-13) return 0;
      above = below;
      below /= 2;
    }
    while (above - below > 1e-12 * above) {
      const double middle = (below + above) / 2;
      (growth(middle) > 1 + noise ? above : below) = middle;
    }
    // Growth like 1 + (hω)⁴ has not crossed 1 here. It has only risen out of the rounding.
    return undamped && growth(1.1 * above) < 1 + 30 * noise ? 0 : below;
  }
};

double limit_of(Amplifier& amplifier, const Mode& mode, const Spectrum& spectrum, double cap) {
  const bool partner_counts = spectrum.counts(mode.partner);
  const bool undamped = mode.lambda.real() == 0;
  return Search{.growth = [&](double h) { return amplifier.growth(mode, partner_counts, h); },
                .rate = std::abs(mode.lambda) > 0 ? std::abs(mode.lambda) : 1,
                .from = 0.004,
                .noise = undamped ? 1e-13 : 4e-16,
                .undamped = undamped}
      .run(cap);
}

double limit_of(Amplifier& amplifier, const CoupledModes& group, const Spectrum& spectrum, double cap,
                const Progress& progress) {
  // Each trial is costly, so start not far below the limit that the modes would have alone.
  double alone = never;
  double rate = 0;
  bool undamped = false;
  for (const Mode& mode : group.modes) {
    if (!spectrum.counts(mode.lambda)) continue;
    alone = std::min(alone, limit_of(amplifier, mode, spectrum, alone));
    rate = std::max(rate, std::abs(mode.lambda));
    undamped = undamped || mode.lambda.real() == 0;
  }
  if (rate == 0) return never;
  const auto growth = [&](double h) {
    progress.report(0);
    return amplifier.growth(group, spectrum, h);
  };
  return Search{growth, rate, std::clamp(alone * rate / 2, 0.004, 1.0), 1e-11, undamped}.run(cap);
}

/// A verdict on the start alone can be wrong a step later. This takes a small scene's first steps to see.
void look_ahead(const std::shared_ptr<const physics::Model>& model, const integrators::Method& method,
                LaneStability& verdict) {
  constexpr std::size_t most_unknowns = 60;
  constexpr int steps = 100;
  if (method.adaptive() || model->start().size() > most_unknowns) return;
  step::Lane lane(model, verdict.settings, method);
  for (int i = 0; i < steps && lane.step(); ++i) continue;
  if (lane.state().status == step::Status::stalled)
    verdict.warnings.push_back("A run with this dt does not get far, stable or not. " + lane.state().message);
  step::Lane scout(model, verdict.settings, method);
  StabilityWatch watch;
  watch.follow(scout, lane.state(), true);
  const JudgedStep& worst = watch.worst();
  const std::optional<double> limit = largest_stable_step(method, verdict.settings, *worst.spectrum);
  if (watch.blown_up()) {
    verdict.stable = false;
    verdict.growth = worst.growth;
    verdict.max_dt = limit;
    verdict.warnings.push_back(fmt::format(
        "It is stable only at the start, and a run blows up. This verdict is on its step from t = {:.3g}.",
        worst.t));
    return;
  }
  std::string news;
  if (worst.growth > 1 + growth_margin) {
    news = fmt::format(
        "It is stable only at the start: its step from t = {:.3g} multiplies a disturbance by {:.4g}.",
        worst.t, worst.growth);
  } else if (limit > 0.0 && *limit < verdict.max_dt.value_or(never) / 2) {
    news = fmt::format("That limit holds only at the start: by t = {:.3g} the largest stable step is {:.3g}.",
                       worst.t, *limit);
  }
  if (!news.empty()) verdict.warnings.push_back(news + " Give --until to judge the stiffest moment.");
}

struct Amplification {
  double factor = 1;
  int steps = 1;  ///< That it took.
};

/// The most that a slight, rough disturbance of the start is multiplied by, in this many steps.
Amplification largest_amplification(const std::shared_ptr<const physics::Model>& model,
                                    const integrators::Method& method, scene::Lane settings, double dt,
                                    int steps) {
  settings.cautions = false;
  settings.dt = dt;
  step::Lane lane(model, settings, method);
  step::Lane twin(model, settings, method);
  step::LaneState state = lane.state();
  const double size = ode::max_norm(state.u) > 0 ? 1e-9 * ode::max_norm(state.u) : 1e-9;
  for (std::size_t i = 0; i < state.u.size(); ++i) state.u[i] += size * std::sin(static_cast<double>(i * i));
  twin.restore(state);
  Amplification largest;
  for (int i = 1; i <= steps && lane.step() && twin.step(); ++i) {
    const double factor = sim::ErrorNorm()(lane.state().u, twin.state().u) / size;
    if (factor > largest.factor) largest = {factor, i};
  }
  return largest;
}

/// The numerical range is no guide where unknowns have unlike units or grow in truth, or to a method that
/// takes them in turn. So a run is tried too, and shorter steps show how much a disturbance grows in truth.
void look_for_transient(const std::shared_ptr<const physics::Model>& model, const integrators::Method& method,
                        LaneStability& verdict) {
  constexpr int steps = 200;
  constexpr int finer = 8;
  const std::size_t unknowns = model->layout().first_order.size();
  if (method.adaptive() || method.implicit || unknowns < 8 || model->start().size() > 3000 ||
      model->has_contacts())
    return;
  const auto tried = [&](double dt, int count) {
    return largest_amplification(model, method, verdict.settings, dt, count);
  };
  double above = verdict.max_dt ? 0.95 * *verdict.max_dt : verdict.settings.dt;
  double below = above / finer;
  if (above == 0) return;
  const double found = tried(above, steps).factor;
  if (found < 1000) return;
  const double in_truth = tried(below, finer * steps).factor;
  // In chaos any two runs part, each pair at its own pace.
  if (found < 1000 * in_truth || in_truth > 1e4) return;
  verdict.warnings.push_back(fmt::format(
      "The eigenvalues mislead here, so this verdict is on runs: dt = {:.3g} multiplies a disturbance "
      "by {:.1g} within {} steps, and a smaller one does not.",
      above, found, steps));
  while (above > 1.01 * below) {
    const double middle = (below + above) / 2;
    (tried(middle, steps).factor > 2 * in_truth ? above : below) = middle;
  }
  verdict.max_dt = below;
  if (!verdict.stable || verdict.settings.dt <= below) return;
  const Amplification own = tried(verdict.settings.dt, steps);
  verdict.growth = std::pow(own.factor, 1.0 / own.steps);
  verdict.stable = verdict.growth <= 1 + growth_margin;
}

bool only_grows(const Spectrum& spectrum) {
  const std::vector<Mode> modes = spectrum.modes();
  return std::ranges::any_of(modes, [](const Mode& mode) { return mode.lambda.real() > 0; }) &&
         std::ranges::none_of(modes, [&](const Mode& mode) { return spectrum.counts(mode.lambda); });
}

/// Such a method makes disturbances grow at a small enough step, even where no mode counts.
bool breaks_root_condition(const integrators::Method& method) {
  return method.multistep && method.multistep->offending_root();
}

/// How a position-based method steps the forces that are not springs.
const integrators::Method& explicit_part() { return *integrators::find_builtin("symplectic-euler"); }

}  // namespace

double growth_of(const integrators::Method& method, const scene::Lane& settings, const Spectrum& spectrum,
                 const Progress& progress) {
  Amplifier amplifier(method, settings.corrections);
  double growth = 0;
  if (method.position_based && spectrum.unrelaxed)
    growth = growth_of(explicit_part(), settings, *spectrum.unrelaxed, progress);
  if (breaks_root_condition(method) && spectrum.stiffest() == 0.0)
    return amplifier.growth({}, true, settings.dt);
  for (const Mode& mode : single_modes(spectrum, amplifier)) {
    progress.report(0);
    growth = std::max(growth, amplifier.growth(mode, spectrum.counts(mode.partner), settings.dt));
  }
  for (const CoupledModes& group : coupled_modes(spectrum, amplifier)) {
    progress.report(0);
    growth = std::max(growth, amplifier.growth(group, spectrum, settings.dt));
  }
  return growth;
}

std::optional<double> largest_stable_step(const integrators::Method& method, const scene::Lane& settings,
                                          const Spectrum& spectrum, const Progress& progress) {
  if (breaks_root_condition(method)) return 0;
  Amplifier amplifier(method, settings.corrections);
  const std::vector<Mode> modes = single_modes(spectrum, amplifier);
  const auto groups = coupled_modes(spectrum, amplifier);
  double limit = never;
  if (method.position_based && spectrum.unrelaxed)
    limit = largest_stable_step(explicit_part(), settings, *spectrum.unrelaxed, progress.part(0, 0))
                .value_or(never);
  for (std::size_t i = 0; i < modes.size() + groups.size() && limit > 0; ++i) {
    const Progress piece = progress.nth(i, modes.size() + groups.size());
    piece.report(0);
    limit = std::min(limit, i < modes.size()
                                ? limit_of(amplifier, modes[i], spectrum, limit)
                                : limit_of(amplifier, groups[i - modes.size()], spectrum, limit, piece));
  }
  if (limit == never) return std::nullopt;
  return limit;
}

double jacobian_blocks(const scene::Scene& scene) {
  const auto particles = static_cast<double>(scene::particle_count(scene));
  double of_rows = 0;
  for (const scene::Variable& variable : scene.variables) {
    if (variable.row && variable.stepped()) of_rows += 9 * static_cast<double>(variable.size());
  }
  return of_rows + particles * (scene::couples_all_pairs(scene) ? particles : 9);
}

void require_affordable(const scene::Scene& scene) {
  if (jacobian_blocks(scene) > 9 * 250'000) {
    throw std::runtime_error(
        "stability is worked out for at most 250,000 particles or elements of rows, or 1,500 if they attract "
        "each other or there are rods or wires");
  }
}

Stability study_stability(const scene::Scene& scene, std::span<const scene::Lane> lanes,
                          const Progress& progress, double until) {
  require_affordable(scene);
  return study_stability(std::vector(lanes.size(), elements::make_model(scene)), lanes, progress, until);
}

Stability study_stability(std::span<const std::shared_ptr<const physics::Model>> models,
                          std::span<const scene::Lane> lanes, const Progress& progress, double until) {
  std::vector<integrators::Method> methods;
  methods.reserve(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i)
    methods.push_back(step::resolve_method(models[i]->scene(), lanes[i].method));

  Stability stability;
  std::map<const physics::Model*, StiffestMoment> moments;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const auto& model = models[i];
    Progress piece = progress.nth(i, lanes.size());
    if (!moments.contains(model.get())) {
      require_affordable(model->scene());
      moments[model.get()] = stiffest_moment(model, model->scene().simulation, until, piece.part(0, 0.8));
      piece = piece.part(0.8, 1);
    }
    const StiffestMoment& moment = moments[model.get()];
    const std::optional<Spectrum> own = own_spectrum(model, lanes[i], methods[i], moment, piece.part(0, 0));
    const Spectrum& spectrum = own ? *own : moment.spectrum;
    if (i == 0) {
      stability = {.t = moment.t, .extremes_only = spectrum.extremes_only};
      for (const Mode& mode : spectrum.modes()) stability.eigenvalues.push_back(mode.lambda);
    }
    LaneStability lane{.settings = lanes[i], .growth = growth_of(methods[i], lanes[i], spectrum, piece)};
    lane.settings.method = methods[i].id;
    lane.stable = lane.growth <= 1 + growth_margin;
    lane.max_dt = largest_stable_step(methods[i], lanes[i], spectrum, piece);
    if (!moment.warning.empty()) lane.warnings.push_back(moment.warning);
    if (!lanes[i].mystery) lane.multistep = methods[i].multistep;
    if (breaks_root_condition(methods[i])) {
      lane.warnings.push_back(methods[i].expect);
    } else if (only_grows(spectrum)) {
      lane.warnings.emplace_back(
          "Here every disturbance grows in the true solution too, so there is nothing to judge: a growth of "
          "0 "
          "and no limit on the step say nothing of the method.");
    }
    if (!spectrum.range_edge.empty() && !lane.stable && !methods[i].needs_acceleration) {
      lane.warnings.emplace_back(
          "The eigenvalues alone would mislead here: the Jacobian is far from normal, as an upwind "
          "scheme's is. Past the CFL limit a disturbance grows enormously before it dies out, so the "
          "verdict is on the whole numerical range.");
    }
    if (model != models.front()) {
      lane.warnings.emplace_back(
          "This lane is judged with its own parameters. The eigenvalues listed are the first lane's.");
    }
    if (!model->contents().constraints.empty() &&
        step::enforcement_of(lanes[i], methods[i]) != step::enforcement_of(lanes[0], methods[0]) && own) {
      lane.warnings.emplace_back(
          "This lane holds its constraints in its own way. The eigenvalues listed are the first lane's.");
    }
    if (lane.stable && until <= model->scene().start) look_ahead(model, methods[i], lane);
    look_for_transient(model, methods[i], lane);
    stability.lanes.push_back(std::move(lane));
  }
  return stability;
}

}  // namespace phasebox::analysis
