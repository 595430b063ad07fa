#include "sim/recorder.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "base/text.hpp"
#include "scene/profiles.hpp"
#include "scene/variables.hpp"

namespace phasebox::sim {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t latest_kept = 256;

/// The first steps are those that homework is checked against.
constexpr std::size_t first_kept = 21;

/// A crowd's trails would hide it.
std::vector<std::uint32_t> choose_trailed(const physics::Model& model, std::optional<std::uint32_t> focus) {
  const std::size_t most = model.layout().first_order.points > 0 ? 256 : 16;
  std::vector<std::uint32_t> trailed;
  for (std::uint32_t i = 0; i < model.size() && trailed.size() <= most; ++i) {
    if (!model.fixed(i)) trailed.push_back(i);
  }
  if (trailed.size() <= most) return trailed;
  return focus ? std::vector{*focus} : std::vector<std::uint32_t>();
}

/// Gives a table new columns. Those it had keep their contents.
template <class Cell>
void change_columns(std::vector<Cell>& cells, std::vector<std::string>& columns,
                    std::vector<std::string> wanted, std::size_t rows, const Cell& blank) {
  if (wanted == columns) return;
  std::vector<Cell> changed(rows * wanted.size(), blank);
  for (std::size_t to = 0; to < wanted.size(); ++to) {
    const auto from = static_cast<std::size_t>(std::ranges::find(columns, wanted[to]) - columns.begin());
    for (std::size_t row = 0; from < columns.size() && row < rows; ++row) {
      changed[row * wanted.size() + to] = cells[row * columns.size() + from];
    }
  }
  cells = std::move(changed);
  columns = std::move(wanted);
}

template <class Cell>
void keep_rows(std::vector<Cell>& cells, std::size_t width, const std::vector<std::size_t>& rows) {
  for (std::size_t to = 0; to < rows.size(); ++to) {
    for (std::size_t i = 0; i < width; ++i) cells[to * width + i] = cells[rows[to] * width + i];
  }
  cells.resize(rows.size() * width);
}

/// Renumbers the points of the sections that are still there, and drops the others.
void follow_plots(std::vector<SectionPoint>& points, const std::vector<scene::Plot>& before,
                  const std::vector<scene::Plot>& after) {
  if (before == after) return;
  for (SectionPoint& point : points) {
    const scene::Plot& old = before[point.plot];
    const auto same = std::ranges::find_if(after, [&](const scene::Plot& plot) {
      return plot.expressions == old.expressions && plot.x == old.x && plot.at == old.at;
    });
    point.plot = static_cast<std::uint32_t>(same - after.begin());
  }
  std::erase_if(points, [&](const SectionPoint& point) { return point.plot == after.size(); });
}

/// Picks one of each `stride` samples, a power of two, by a knockout that a hash decides. With every n-th
/// sample a fast swing would look like a slow one. Whatever a stride picks, all shorter ones pick too.
bool is_chosen(std::uint64_t serial, std::uint64_t stride) {
  for (std::uint64_t half = 1; half < stride; half *= 2) {
    std::uint64_t hash = (serial / (2 * half) * 2 * half + half) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93;
    if (((serial & half) != 0) != (hash >> 63U != 0)) return false;
  }
  return true;
}

template <class Item>
void append_latest(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
  if (items.size() > 2 * latest_kept) items.erase(items.begin(), items.end() - latest_kept);
}

/// Whether some unknown strays from the straight line by enough of its size to be seen.
bool is_bent(const step::Curve& curve, std::span<const double> sizes) {
  constexpr double visible = 0.02;
  for (std::size_t i = 0; i < std::min(sizes.size(), curve.u0.size()); ++i) {
    const double size = std::max({std::abs(curve.u0[i]), std::abs(curve.u1[i]), sizes[i] / 20});
    for (const double s : {0.25, 0.75}) {
      if (std::abs(curve.value(i, s) - std::lerp(curve.u0[i], curve.u1[i], s)) > visible * size) return true;
    }
  }
  return false;
}

}  // namespace

void Recording::keep_only(const std::vector<std::size_t>& samples) {
  keep_rows(serials, 1, samples);
  keep_rows(trace.samples, 1, samples);
  keep_rows(trace.values, trace.value_count, samples);
  keep_rows(trace.trail_points, trace.trailed.size(), samples);
  keep_rows(trace.marker_points, trace.marker_count, samples);
  keep_rows(trace.profile_values, trace.profile_count, samples);
}

void Recording::cut_to(std::uint64_t count) {
  const auto kept = static_cast<std::size_t>(std::ranges::lower_bound(serials, count) - serials.begin());
  serials.resize(kept);
  trace.samples.resize(kept);
  trace.values.resize(kept * trace.value_count);
  trace.trail_points.resize(kept * trace.trailed.size());
  trace.marker_points.resize(kept * trace.marker_count);
  trace.profile_values.resize(kept * trace.profile_count);
  std::erase_if(trace.section_points, [count](const SectionPoint& point) { return point.serial >= count; });
  taken = count;
}

void Recording::thin() {
  const std::size_t newest = serials.size() / 2;
  std::uint64_t stride = 1;
  while (serials[newest] / stride > serials.size() / 3) stride *= 2;
  const std::uint64_t per_doubling = std::bit_floor(serials.size() / 256 + 1);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < serials.size(); ++i) {
    // Early times keep more, so that a long run does not lose the transient that it began with.
    const std::uint64_t own = std::clamp<std::uint64_t>(std::bit_floor(serials[i]) / per_doubling, 1, stride);
    if (i < first_kept || i >= newest || is_chosen(serials[i], own)) kept.push_back(i);
  }
  keep_only(kept);
}

Recorder::Recorder(step::Lane& lane, std::optional<std::uint32_t> focus, Recording so_far)
    : recording(std::move(so_far)), lane_(lane), focus_(focus), values_(lane), markers_(lane) {
  const scene::Scene& scene = lane.model().scene();
  Trace& trace = recording.trace;
  lane.set_focus(focus.value_or(0));
  const auto columns = [&] {
    return std::tuple(recording.expressions, recording.trailed_names, recording.marker_formulas,
                      recording.focus_name);
  };
  const auto columns_before = columns();

  change_columns(trace.values, recording.expressions, column_expressions(scene), trace.samples.size(), nan);
  trace.value_count = recording.expressions.size();
  follow_plots(trace.section_points, std::exchange(recording.plots, scene.plots), scene.plots);

  trace.trailed = choose_trailed(lane.model(), focus);
  std::vector<std::string> names;
  names.reserve(trace.trailed.size());
  for (const std::uint32_t i : trace.trailed) names.push_back(scene::particle_name(scene, i));
  change_columns(trace.trail_points, recording.trailed_names, std::move(names), trace.samples.size(),
                 glm::vec3(nan));

  change_columns(trace.marker_points, recording.marker_formulas, markers_.formulas(), trace.samples.size(),
                 glm::vec3(nan));
  trace.marker_count = recording.marker_formulas.size();

  std::vector<std::string> elements;
  for (const scene::Profile& profile : scene::profiles_of(scene)) {
    for (const std::size_t i : profile.traced) {
      traced_slots_.push_back(profile.first_slot + i);
      elements.push_back(profile.variable->name_of(i) + std::to_string(profile.variable->size()));
    }
  }
  change_columns(trace.profile_values, recording.profile_elements, std::move(elements), trace.samples.size(),
                 static_cast<float>(nan));
  trace.profile_count = traced_slots_.size();

  for (const std::size_t variable : scene::focus_variables(scene))
    focus_variables_.push_back(lane.model().layout().node(lane.model().variables().node(variable)));
  const std::string focus_name =
      focus ? scene::particle_name(scene, *focus) : base::join(scene::focus_names(scene));
  if (std::exchange(recording.focus_name, focus_name) != focus_name) {
    for (Sample& sample : trace.samples)
      sample.position = sample.velocity = sample.acceleration = sample.true_position = Vec3(nan);
  }
  if (columns() != columns_before) {
    for (Sample& sample : trace.samples) sample.way.reset();
  }
  std::erase_if(trace.rejected, [&](const step::RejectedTrial& trial) {
    return trial.cause == step::Rejection::caution && trial.caution >= scene.cautions.size();
  });
}

/// A first-order variable's acceleration is not known, and is left at 0 as a tracer's is.
void Recorder::sample_variables(Sample& sample) {
  if (focus_variables_.empty()) return;
  const ode::Vector& du = lane_.slope();
  const ode::Vector& u = lane_.state().u;
  for (int axis = 0; const ode::Node& node : focus_variables_) {
    sample.position[axis] = u[node.first];
    sample.velocity[axis] = du[node.first];
    sample.acceleration[axis++] = node.second_order() ? du[node.highest(0)] : 0;
  }
}

void Recorder::note_way(const step::Curve& curve, std::span<const double> variables) {
  const step::LaneState& now = lane_.state();
  const int pieces = lane_.method().adaptive() && is_bent(curve, now.sizes) ? 24 : 1;
  const std::vector<step::Event>& events = recording.trace.events;
  const bool ends_on_event = !events.empty() && events.back().t == now.t;
  if (pieces == 1 && !ends_on_event) return;
  Trace way{.value_count = recording.trace.value_count,
            .trailed = recording.trace.trailed,
            .marker_count = recording.trace.marker_count};
  for (int piece = 1; piece < pieces + (ends_on_event ? 1 : 0); ++piece)
    add_to_way(way, curve, static_cast<double>(piece) / pieces, variables);
  recording.trace.samples.back().way = std::make_shared<const Trace>(std::move(way));
}

void Recorder::add_to_way(Trace& way, const step::Curve& curve, double s, std::span<const double> variables) {
  ode::Vector u = curve.u1;
  if (s < 1) curve.at(s, u);
  const step::Moment moment{u, variables, s < 1 ? curve.time(s) : lane_.state().t};
  const physics::ConstPoints positions = lane_.model().positions(u);
  Sample sample{.t = moment.t, .acceleration = Vec3(nan)};
  if (focus_) {
    sample.position = positions[*focus_];
    sample.velocity = lane_.velocities_at(u, moment.t)[*focus_];
  }
  for (int axis = 0; const ode::Node& node : focus_variables_) {
    sample.position[axis] = u[node.first];
    sample.velocity[axis++] = node.second_order() ? u[node.highest(0)] : nan;
  }
  way.samples.push_back(sample);
  values_.record_between(way, moment);
  markers_.place(moment, way.marker_points);
  for (const std::uint32_t i : way.trailed)
    way.trail_points.emplace_back(lane_.present(i) ? positions[i] : Vec3(nan));
}

void Recorder::note_error(double error, const ode::Vector& truth) {
  Sample& sample = recording.trace.samples.back();
  const physics::Model& model = lane_.model();
  sample.error = error;
  if (focus_) {
    sample.true_position = model.positions(truth)[*focus_];
    return;
  }
  int axis = 0;
  for (const std::size_t variable : scene::focus_variables(model.scene()))
    sample.true_position[axis++] = truth[model.layout().node(model.variables().node(variable)).first];
}

void Recorder::take_sample(double h) {
  Trace& trace = recording.trace;
  const std::size_t capacity = std::max<std::size_t>(
      160'000 / (16 + trace.trailed.size() + trace.marker_count + trace.profile_count / 3), 512);
  if (trace.samples.size() >= capacity) recording.thin();

  Sample sample{.t = lane_.state().t, .h = h, .energy = lane_.energy()};
  sample.step = lane_.state().counts.steps;
  sample.evaluations = lane_.state().counts.evaluations;
  sample.constraint_error = lane_.constraint_error().value_or(0);
  sample.size = ode::max_norm(lane_.state().u);
  if (focus_) {
    const bool present = lane_.present(*focus_);
    sample.position = present ? lane_.position(*focus_) : Vec3(nan);
    sample.velocity = present ? lane_.velocity(*focus_) : Vec3(nan);
    sample.acceleration = present ? lane_.acceleration(*focus_) : Vec3(nan);
  }
  sample_variables(sample);
  trace.samples.push_back(sample);
  markers_.place({lane_.state().u, lane_.state().variables, sample.t}, trace.marker_points);
  for (const std::size_t slot : traced_slots_) {
    constexpr double largest = std::numeric_limits<float>::max();
    trace.profile_values.push_back(
        static_cast<float>(std::clamp(lane_.state().variables[slot], -largest, largest)));
  }
  recording.serials.push_back(recording.taken++);
  const std::vector<step::Event> events = lane_.take_events();
  values_.record(trace, events, recording.serials.back());
  for (const std::uint32_t i : trace.trailed) {
    trace.trail_points.emplace_back(lane_.present(i) ? lane_.position(i) : Vec3(nan));
  }
  append_latest(trace.events, events);
  if (h > 0) append_latest(trace.rejected, lane_.rejected());
}

Trace Recorder::snapshot() {
  Trace trace = recording.trace;
  if (!trace.samples.empty()) trace.distributions = values_.distributions(trace.samples.back());
  return trace;
}

}  // namespace phasebox::sim
