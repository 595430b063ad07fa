// Jumps in a typed force; physics/typed_slopes.hpp says what a switch is.
//
// A lane that lands on them holds each on its side through a trial, ends the step where one reaches its edge,
// and flips it. If the force then pushes back from both sides, the motion slides along the edge.
//
// A fixed step goes across by default, which a class should see. Such a lane only warns of a pulse that it
// missed, and holds its switches only while an implicit step would otherwise have no root.

#include <fmt/format.h>

#include "base/text.hpp"
#include "step/crossing.hpp"
#include "step/ledge.hpp"

namespace phasebox::step {
namespace {

class SwitchEvents final : public EventSource {
 public:
  explicit SwitchEvents(Present& present)
      : EventSource(present),
        typed_(now.dynamics.typed()),
        lands_(lands_on_switches(now.settings, now.method)) {}

  void enter(bool /*fresh*/) override { set_holding(lands_); }

  double error(const physics::Heading& end) override {
    double error = 0;
    if (!lands_) return error;
    each_free([&](std::uint32_t which, std::uint32_t row) {
      const double edge = edge_near(which, value_of(which).value<double>(end, row));
      error = std::fmax(error, now.sizes.error_of(value_of(which), row, end, edge));
    });
    return error;
  }

  Verdict judge(Trial& trial) override {
    flips_.clear();
    missed_.reset();
    Verdict verdict;
    // Watching a great many would cost more than the step.
    constexpr std::size_t most_watched = 200;
    if (!typed_.holding() && (count() > most_watched || now.has_had(Mishap::leapt_switch))) return verdict;
    const Curve curve = now.curve(trial);
    bool has_rested = false;
    each_free([&](std::uint32_t which, std::uint32_t row) {
      Track track(now, curve, trial, value_of(which), row);
      const double start = track.value(0);
      const double side = typed_.holding() ? typed_.side(which, row) : side_at(which, start);
      // One that has come to stay on its edge, as max(x, 0) does, goes by what the formula gives there.
      const double edge = edge_near(which, start);
      if ((start == edge && track.stays_at(edge)) || restates_contact(now, value_of(which), row, edge)) {
        if (typed_.holding() && std::exchange(typed_.side(which, row), edge) != edge) has_rested = true;
        return;
      }
      for (const Limit& limit : limits_of(which, side)) {
        const Crossing crossing = first_crossing(track, limit, now, trial);
        verdict |= crossing.verdict;
        if (!crossing.share) continue;
        flips_.push_back(
            {.is_switch = true, .which = which, .row = row, .edge = limit.edge, .side = -limit.side});
        if (!typed_.holding() && side != limit.edge) look_for_pulse(curve, *crossing.share, which);
      }
    });
    if (!has_rested) return typed_.holding() ? verdict : Verdict{};
    typed_.save_sides(now.state.switches);
    now.disturb();
    return {Verdict::again};
  }

  Verdict excuse(const Trial& /*trial*/) override {
    flips_.clear();
    if (!typed_.holding()) {
      if (!typed_.can_hold()) return {};
      set_holding(true);
      return {Verdict::again};
    }
    each_free([&](std::uint32_t which, std::uint32_t row) {
      for (const Limit& limit : limits_of(which, typed_.side(which, row))) {
        if (is_due(now, value_of(which), row, limit))
          flips_.push_back(
              {.is_switch = true, .which = which, .row = row, .edge = limit.edge, .side = -limit.side});
      }
    });
    if (flips_.empty()) return {Verdict::late};
    flip();
    return {Verdict::again};
  }

  void respond(const Trial& /*trial*/) override {
    if (!typed_.holding()) {
      flips_.clear();
      if (missed_) now.warn(Mishap::leapt_switch, *std::exchange(missed_, std::nullopt));
    } else if (!flips_.empty()) {
      flip();
    } else if (!lands_ && std::ranges::none_of(now.state.holds, &Hold::is_switch)) {
      set_holding(false);
    }
  }

  void after_jump(Cause cause) override {
    if (typed_.holding() && cause != Cause::arrival) read_sides();
  }

  void settle() override {
    // Choosing one side can move the values of outer switches, and change what the others feel.
    constexpr int most_rounds = 3;
    for (int round = 0; typed_.holding() && now.jumped && round < most_rounds; ++round) {
      const std::vector<double> before = now.state.switches;
      if (const std::vector<Hold> edges = read_sides(); !edges.empty()) choose_sides(edges);
      typed_.save_sides(now.state.switches);
      if (now.state.switches == before) break;
      now.disturb();
      if (now.contacts) now.state.settled = false;  // Which of them rest depends on the forces.
    }
    flips_.clear();
  }

 private:
  physics::Quantity& value_of(std::uint32_t which) { return typed_.switches()[which].value; }
  bool is_part(std::uint32_t which) { return typed_.switches()[which].parts > 1; }

  std::size_t count() {
    std::size_t sum = 0;
    for (const auto& one : typed_.switches()) sum += one.rows.size();
    return sum;
  }

  /// Visits each switch that the motion does not slide on.
  template <class Visit>
  void each_free(const Visit& visit) {
    for (std::uint32_t which = 0; which < typed_.switches().size(); ++which) {
      for (const std::uint32_t row : typed_.switches()[which].rows) {
        if (!is_part(which) && find_hold(now.state.holds, which, row) == nullptr) visit(which, row);
      }
    }
  }

  double edge_near(std::uint32_t which, double value) {
    return typed_.switches()[which].at_whole_numbers ? std::round(value) : 0;
  }

  /// A comparison with what has no value fails, whichever way round it is.
  double side_at(std::uint32_t which, double value) {
    const double edge = edge_near(which, value);
    return std::isfinite(value) ? edge + sign_of(value - edge) / 2.0 : value;
  }

  std::span<const Limit> limits_of(std::uint32_t which, double side) {
    limits_ = {Limit{std::floor(side), 1}, Limit{std::ceil(side), -1}};
    if (std::isnan(side)) return {};
    if (typed_.switches()[which].at_whole_numbers || side == 0) return limits_;
    limits_[0] = {0, sign_of(side)};
    return std::span(limits_).first(1);
  }

  void set_holding(bool holding) {
    typed_.set_holding(holding);
    if (holding) read_sides();
    typed_.save_sides(now.state.switches);
    now.state.settled = now.state.settled && !holding;
    now.disturb();
  }

  void flip() {
    for (Hold& flip : flips_) {
      if (typed_.switches()[flip.which].ledge != nullptr && !climb_ledge(now, flip)) flip.side = -flip.side;
      typed_.side(flip.which, flip.row) = flip.edge + flip.side / 2.0;
    }
    read_sides();
    now.state.settled = false;
    now.disturb();
  }

  /// Sets each side by its value, inner switches first. Returns those that are on an edge, where that cannot
  /// tell.
  std::vector<Hold> read_sides() {
    std::vector<Hold> edges;
    const physics::Heading here = now.point();
    for (std::uint32_t which = 0; which < typed_.switches().size(); ++which) {
      for (const std::uint32_t row : typed_.switches()[which].rows) {
        const double value = value_of(which).value<double>(here, row);
        const double edge = edge_near(which, value);
        const double rounding = now.sizes.rounding(value_of(which), row, here, edge);
        const Hold* held = find_hold(now.state.holds, which, row);
        const Hold* known = held != nullptr ? held : find_hold(flips_, which, row);
        double& side = typed_.side(which, row);
        // An outer value may have jumped since; one that was landed on has not gone far.
        const double margin = known == nullptr ? rounding
                                               : 10 * now.sizes.least_bounce * rounding +
                                                     (held != nullptr ? 0 : landed_within(known->edge));
        if (!(std::abs(value - edge) <= margin) || (is_part(which) && held == nullptr)) {
          side = is_part(which) ? expr::Switch::loose : side_at(which, value);
          if (held != nullptr)
            now.state.holds.erase(now.state.holds.begin() + (held - now.state.holds.data()));
          continue;
        }
        if (known == nullptr && (value == edge || !(std::abs(side - edge) <= 0.5)))
          side = side_at(which, value);
        edges.push_back(held != nullptr ? *held : Hold{true, which, row, edge, sign_of(side - edge)});
      }
    }
    typed_.save_sides(now.state.switches);
    return edges;
  }

  /// A trial ends within an instant of an edge, in which a value moves by about this much of a step's worth.
  static double landed_within(double edge) { return tolerances::hop * (1 + std::abs(edge)); }

  /// Each slides if the force pushes back from both sides, and otherwise goes where the motion is heading.
  void choose_sides(const std::vector<Hold>& edges) {
    std::vector<Hold>& holds = now.state.holds;
    const std::vector<Hold> slid(holds.begin(), std::ranges::find(holds, false, &Hold::is_switch));
    std::erase_if(holds, [](const Hold& hold) { return hold.is_switch; });
    for (const Hold& edge : edges) typed_.side(edge.which, edge.row) = edge.edge;
    now.slope_known = false;
    std::vector<Hold> pressing;
    for (Hold edge : edges) {
      physics::Quantity& value = value_of(edge.which);
      const double rate = value.rate<double>(now.heading(), edge.row);
      // One that is right on its edge goes by what the formula gives there.
      if (edge.side == 0) edge.side = rate > 0 ? 1 : -1;
      if (!value.reads_state()) typed_.side(edge.which, edge.row) = edge.edge + sign_of(rate) / 2.0;
      const bool has_never_left = rate == 0 && value.value<double>(now.point(), edge.row) == edge.edge &&
                                  find_hold(slid, edge.which, edge.row) == nullptr;
      if (value.reads_state() && !has_never_left) pressing.push_back(edge);
    }
    std::vector<Hold> dying = share_out(pressing);
    if (!dying.empty()) share_out(dying);
    if (std::ranges::any_of(holds, &Hold::is_switch)) {
      now.announce(Cause::arrival, [&] {
        now.balance.project(now.state.u, now.state.t);
        return true;
      });
    }
    now.slope_known = false;
  }

  /// Tries them all as holds. Returns those that the force cannot hold directly, as it cannot a position, but
  /// that it throws back at once.
  std::vector<Hold> share_out(const std::vector<Hold>& edges) {
    std::vector<Hold>& holds = now.state.holds;
    add_holds(holds, edges);
    now.balance.find_twins(holds);
    const auto pushes = now.balance.at(now.state.u, now.state.t, true);
    std::vector<Hold> kept;
    std::vector<Hold> unfelt;
    for (std::size_t k = 0; k < holds.size(); ++k) {
      Hold hold = holds[k];
      if (!hold.is_switch || pushes[k].margin >= -tolerances::of_load / 2) {
        kept.push_back(hold);
        continue;
      }
      hold.side = pushes[k].load > 0.5 ? 1 : -1;
      typed_.side(hold.which, hold.row) =
          is_part(hold.which) ? expr::Switch::loose : hold.edge + hold.side / 2.0;
      if (!pushes[k].leader->resists && !hold.by_rate && !is_part(hold.which)) unfelt.push_back(hold);
    }
    holds = std::move(kept);
    rest_if_still(unfelt);
    for (Hold& hold : unfelt)
      hold.by_rate = dies_away(now, value_of(hold.which), hold.row, {hold.edge, hold.side});
    std::erase_if(unfelt, [](const Hold& hold) { return !hold.by_rate; });
    return unfelt;
  }

  /// One that nothing moves off its edge stays right on it, as a countdown that has reached zero does.
  void rest_if_still(const std::vector<Hold>& edges) {
    for (const Hold& edge : edges) typed_.side(edge.which, edge.row) = edge.edge;
    now.slope_known = false;
    for (const Hold& edge : edges) {
      if (value_of(edge.which).rate<double>(now.heading(), edge.row) != 0)
        typed_.side(edge.which, edge.row) = edge.edge + edge.side / 2.0;
    }
    now.slope_known = false;
  }

  /// A method whose stages all lie outside a pulse never feels it. The sign is a jump that the step's end
  /// lacks.
  void look_for_pulse(const Curve& curve, double share, std::uint32_t which) {
    const auto slope_at = [&](double s) {
      curve.at(s, u_);
      ode::Vector slope(u_.size());
      now.dynamics.derivative(u_, curve.time(s), slope);
      return slope;
    };
    const ode::Vector before = slope_at(std::max(share - tolerances::hop, 0.0));
    ode::Vector change = slope_at(std::min(share + tolerances::hop, 1.0));
    change = change - before;
    const double jump = ode::max_norm(change);
    change = curve.f1.du - before;
    if (!(ode::max_norm(change) < jump / 2)) return;
    missed_ = {
        fmt::format(
            "The step from t = {:.4g} to {:.4g} leapt over the switch {} at t = {:.4g} and back, "
            "so the result may be wrong. Set switches = true to land on it, and to stick where it holds.",
            curve.t, curve.time(1), base::in_quotes(typed_.switches()[which].text), curve.time(share)),
        Remedy::switches};
  }

  physics::TypedSlopes& typed_;
  bool lands_;
  std::vector<Hold> flips_;  ///< In order, each with the side that it goes to.
  std::array<Limit, 2> limits_;
  std::optional<Warning> missed_;
  ode::Vector u_;
};

}  // namespace

std::unique_ptr<EventSource> switch_events(Present& now) {
  return now.dynamics.typed().switches().empty() ? nullptr : std::make_unique<SwitchEvents>(now);
}

}  // namespace phasebox::step
