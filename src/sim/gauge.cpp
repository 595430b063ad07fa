#include "sim/gauge.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "scene/formulas.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::sim {
namespace {

using Source = std::function<double(const Reading&)>;

constexpr double unknown_value = std::numeric_limits<double>::quiet_NaN();

const Sample& sample_of(const Reading& at) { return at.lane->trace.samples[at.sample]; }

double time_of(const Frame& frame, const Reading& at) { return at.at_clock ? frame.clock : sample_of(at).t; }

Vec3 velocity_at(const Frame& frame, const Reading& at, std::uint32_t particle) {
  if (at.at_clock && particle < at.lane->velocities.size()) return at.lane->velocities[particle];
  return frame.focus == particle ? sample_of(at).velocity : Vec3(unknown_value);
}

/// Within a step it runs along a straight line, as the particles are drawn.
double caution_at(const Frame& frame, const Reading& at, std::size_t caution) {
  const Trace& trace = at.lane->trace;
  const double value = trace.value(at.sample, caution);
  if (!at.at_clock || at.sample + 1 == trace.samples.size()) return value;
  const double share = (frame.clock - sample_of(at).t) / (trace.samples[at.sample + 1].t - sample_of(at).t);
  return share > 0 ? std::lerp(value, trace.value(at.sample + 1, caution), share) : value;
}

Source source_in_run(const Frame& frame, std::string_view name) {
  const auto energy = [](double step::Energy::* part) -> Source {
    return [part](const Reading& at) { return sample_of(at).energy.*part; };
  };
  if (name == "energy") return energy(&step::Energy::total);
  if (name == "energy0") return energy(&step::Energy::initial);
  if (name == "energy_error") return [](const Reading& at) { return sample_of(at).energy.error(); };
  if (name == "error") return [](const Reading& at) { return sample_of(at).error; };
  if (name == "steps") return [](const Reading& at) { return static_cast<double>(sample_of(at).step); };
  if (name == "h" || name == "dt") {
    return [](const Reading& at) {
      return at.lane->method->adaptive() && sample_of(at).h > 0 ? sample_of(at).h : at.lane->settings.dt;
    };
  }
  if (name == "evaluations") {
    return [](const Reading& at) { return static_cast<double>(sample_of(at).evaluations); };
  }
  // A lane has counted these to the end of its step, which may lie ahead.
  if (name == "rejected") {
    return [&frame](const Reading& at) {
      const auto later = [&](const step::RejectedTrial& trial) { return trial.t >= time_of(frame, at); };
      return static_cast<double>(at.lane->counts.rejected) -
             static_cast<double>(std::ranges::count_if(at.lane->trace.rejected, later));
    };
  }
  if (name == "events") {
    return [&frame](const Reading& at) {
      const auto later = [&](const step::Event& event) { return event.t > time_of(frame, at); };
      return static_cast<double>(at.lane->counts.events) -
             static_cast<double>(std::ranges::count_if(at.lane->trace.events, later));
    };
  }
  return nullptr;
}

/// For a name that is the same in every lane.
std::optional<double> setting_of(const Frame& frame, std::string_view name) {
  const scene::Scene& scene = *frame.scene;
  const auto parameter = std::ranges::find(scene.parameters, name, &scene::Parameter::name);
  if (parameter != scene.parameters.end()) return parameter->value;
  const auto [owner, part] = scene::split_member(name);
  if (part != "threshold") return std::nullopt;
  if (owner.empty()) return scene.contacts.threshold;
  const auto caution = std::ranges::find(scene.cautions, owner, &scene::Caution::name);
  if (caution == scene.cautions.end()) return std::nullopt;
  return caution->threshold.value_or(0);
}

Source source_in_scene(const Frame& frame, std::string_view name) {
  const scene::Scene& scene = *frame.scene;
  const auto has_own = [&](const LaneFrame& lane) { return lane.settings.parameters.contains(name); };
  if (std::ranges::any_of(frame.lanes, has_own)) {
    return [key = std::string(name),
            usual = setting_of(frame, name).value_or(unknown_value)](const Reading& at) {
      const auto own = at.lane->settings.parameters.find(key);
      return own != at.lane->settings.parameters.end() ? own->second : usual;
    };
  }
  if (const std::optional<std::size_t> slot = scene::find_slot(scene, name))
    return [i = *slot](const Reading& at) { return at.at_clock ? at.lane->variables.at(i) : unknown_value; };
  for (std::size_t i = 0; i < scene.cautions.size(); ++i) {
    if (scene.cautions[i].name == name && !setting_of(frame, name))
      return [&frame, i](const Reading& at) { return caution_at(frame, at, i); };
  }
  const auto [owner, part] = scene::split_member(name);
  const auto particle = owner.empty() ? std::nullopt : scene::find_particle(scene, owner);
  if (!particle || part.back() < 'x' || part.back() > 'z') return nullptr;
  return [&frame, i = *particle, axis = part.back() - 'x',
          vector = part.size() > 1 ? velocity_at : position_at](const Reading& at) {
    return vector(frame, at, i)[axis];
  };
}

std::string live_digits(double value, std::optional<int> digits) {
  if (std::isnan(value)) return "–";
  const double size = std::abs(value);
  const bool whole = !digits && size < 1e9 && (size >= 1e4 || size == std::floor(size));
  const std::string text = whole ? base::format_count(static_cast<std::uint64_t>(std::llround(size)))
                                 : base::format_digits(size, digits.value_or(4));
  return (value < 0 ? "−" : "") + text;
}

}  // namespace

std::vector<Reading> readings_of_steps(const Frame& frame, std::size_t lane) {
  std::vector<Reading> steps;
  const Reading now = reading_at(frame, {.lane = lane});
  for (std::size_t i = 0; now.lane != nullptr && i <= now.sample; ++i) {
    if (i == 0 || now.lane->trace.samples[i].h > 0) steps.push_back({now.lane, i, false});
  }
  return steps;
}

Reading reading_at(const Frame& frame, const scene::Moment& moment) {
  const std::size_t lane = moment.lane.value_or(0);
  if (lane >= frame.lanes.size()) return {};
  const std::vector<Sample>& samples = frame.lanes[lane].trace.samples;
  // Rounding may leave the clock a hair short of the step that ends there.
  const auto ahead = std::ranges::upper_bound(samples, just_after(frame.clock), {}, &Sample::t);
  if (ahead == samples.begin()) return {};
  const auto found = moment.step
                         ? std::ranges::lower_bound(samples.begin(), ahead, *moment.step, {}, &Sample::step)
                         : ahead - 1;
  if (found == ahead || found->step != moment.step.value_or(found->step)) return {};
  return {&frame.lanes[lane], static_cast<std::size_t>(found - samples.begin()), !moment.step};
}

Reading reading_within(const Frame& frame, const Reading& context, const scene::Moment& moment) {
  if (moment == scene::Moment{} || context.lane == nullptr) return context;
  const auto lane = static_cast<std::size_t>(context.lane - frame.lanes.data());
  return reading_at(frame, {moment.step || context.at_clock ? moment.step : sample_of(context).step,
                            moment.lane.value_or(lane)});
}

Vec3 position_at(const Frame& frame, const Reading& reading, std::uint32_t particle) {
  if (reading.lane == nullptr || particle >= reading.lane->positions.size()) return Vec3(unknown_value);
  // The samples keep doubles, and the rest of a frame only floats.
  if (frame.focus == particle && just_after(sample_of(reading).t) >= time_of(frame, reading))
    return sample_of(reading).position;
  if (reading.at_clock || frame.shape->fixed[particle]) return reading.lane->positions[particle];
  const std::vector<std::uint32_t>& trailed = reading.lane->trace.trailed;
  const auto trail = static_cast<std::size_t>(std::ranges::find(trailed, particle) - trailed.begin());
  return trail < trailed.size() ? Vec3(reading.lane->trace.trail_point(reading.sample, trail))
                                : Vec3(unknown_value);
}

Gauge::Gauge(const Frame& frame, std::string_view text) {
  const auto resolve = [&](std::string_view name) -> double* {
    if (name == "t")
      return &inputs_.emplace_back([&frame](const Reading& at) { return time_of(frame, at); }).value;
    Source source = source_in_scene(frame, name);
    if (const auto setting = source ? std::nullopt : setting_of(frame, name))
      return &inputs_.emplace_back(nullptr, *setting).value;
    if (!source) source = source_in_run(frame, name);
    (source ? reads_lane_ : reads_s_) = true;
    return source ? &inputs_.emplace_back(std::move(source)).value : name == "s" ? &s_ : nullptr;
  };
  try {
    expression_.emplace(scene::parse_in(*frame.scene, text), resolve);
  } catch (const expr::Error&) {
    expression_.reset();  // Just after an edit, the frame is still that of the scene before.
  }
}

double Gauge::operator()(const Reading& reading, double s) {
  if (!expression_ || reading.lane == nullptr) return unknown_value;
  for (Input& input : inputs_) {
    if (input.read) input.value = input.read(reading);
  }
  s_ = s;
  return (*expression_)();
}

std::string with_live_numbers(std::string_view text, const Frame& frame, const Reading& context) {
  std::string filled;
  for (const scene::LiveNumber& number : scene::live_numbers_in(text)) {
    const auto before = static_cast<std::size_t>(number.whole.data() - text.data());
    const double value =
        Gauge(frame, number.inside.subject)(reading_within(frame, context, number.inside.moment));
    filled.append(text.substr(0, before)).append(live_digits(value, number.inside.digits));
    text.remove_prefix(before + number.whole.size());
  }
  return filled.append(text);
}

std::string with_live_numbers(std::string_view text, const Frame& frame) {
  return with_live_numbers(text, frame, reading_at(frame, {}));
}

}  // namespace phasebox::sim
