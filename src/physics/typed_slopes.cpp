#include "physics/typed_slopes.hpp"

#include <algorithm>

#include "physics/pair_potential.hpp"

namespace phasebox::physics {
namespace {

using expr::Tree;

Tree with_distance_written_out(const Tree& tree) {
  const auto squared = [](std::size_t axis) {
    return Tree::named(apart_names[axis]) * Tree::named(apart_names[axis]);
  };
  const Tree distance = expr::substitute(
      expr::parse("sqrt(s)"), [&](std::string_view) { return squared(0) + squared(1) + squared(2); });
  return expr::substitute(
      tree, [&](std::string_view name) { return name == "r" ? std::optional(distance) : std::nullopt; });
}

}  // namespace

TypedSlopes::TypedSlopes(const Model& model, const Mobility& mobility, SwitchPolicy policy)
    : model_(model), mobility_(mobility), policy_(policy), scope_(model.scene()) {
  scope_.read_sides_from(sides_);
}

Tree TypedSlopes::enter(Scope& user, const Tree& typed, const std::string& text,
                        std::shared_ptr<const Rows> rows, std::size_t unknown, bool is_force) {
  user.read_sides_from(sides_);
  const Tree held = hold(typed, text, rows);
  formulas_.push_back({typed, held, std::move(rows), unknown, is_force});
  return user.adopt(can_hold() ? held : typed);
}

Tree TypedSlopes::enter(const Potential& law, const Tree& energy, std::size_t count,
                        const ListPairs& list_pairs, std::shared_ptr<const Rows>& pairs) {
  Potential& potential = potentials_.emplace_back(law);
  if (count == 0 || policy_.use == SwitchPolicy::Use::ignore) return energy;
  const bool has_switches = !expr::switches(energy).empty();
  if (has_switches) potential.jump = jump_in_potential(law.text, model_.scene());
  if (potential.jump >= 0.999'999 * law.cutoff.value_or(HUGE_VAL)) potential.jump.reset();
  // Among many pairs some switch is always flipping, and error control finds a jump in the force for less.
  // A few of them still show a pulse in time.
  constexpr std::size_t few = 200;
  const bool lists_all = count <= (policy_.at_any_cost            ? 100 * few
                                   : potential.jump && can_hold() ? 10 * few
                                                                  : few);
  potential.switches_left_out = has_switches && !lists_all;
  Rows listed = list_pairs(lists_all ? count : few);
  std::ranges::sort(listed.pairs);
  listed.pairs.erase(std::unique(listed.pairs.begin(), listed.pairs.end()), listed.pairs.end());
  listed.batches = batches_of(0, static_cast<std::uint32_t>(listed.pairs.size()));
  const auto rows = std::make_shared<const Rows>(std::move(listed));
  if (lists_all) pairs = rows;
  const std::size_t known = switches_.size();
  const Tree held = lists_all ? hold(energy, law.text, rows) : energy;
  for (std::size_t k = known; potential.jump && k < switches_.size(); ++k) {
    if (switches_[k].value.reads_state()) switches_[k].ledge = rows.get();
  }
  const auto force_of = [](const Tree& tree) {
    return with_distance_written_out(expr::derivative(tree, "r"));
  };
  if (lists_all || energy.reads("t"))
    formulas_.push_back({force_of(energy), force_of(held), rows, model_.layout().second_order.size(), true});
  return can_hold() ? held : energy;
}

void TypedSlopes::save_sides(std::vector<double>& saved) const {
  saved.clear();
  if (!holding()) return;
  for (const std::vector<double>& sides : sides_) saved.insert(saved.end(), sides.begin(), sides.end());
}

void TypedSlopes::load_sides(std::span<const double> saved) {
  std::size_t count = 0;
  for (const std::vector<double>& sides : sides_) count += sides.size();
  set_holding(false);
  if (saved.size() != count) return;
  for (std::vector<double>& sides : sides_) {
    std::ranges::copy(saved.first(sides.size()), sides.begin());
    saved = saved.subspan(sides.size());
  }
}

Tree TypedSlopes::hold(const Tree& tree, const std::string& text, const std::shared_ptr<const Rows>& rows) {
  if (policy_.use == SwitchPolicy::Use::ignore) return tree;
  const bool of_pairs = !rows->pairs.empty();
  const auto stand_in = [&](expr::Switch found) -> std::optional<Tree> {
    if (of_pairs) found.value = with_distance_written_out(found.value);
    if (of_pairs) found.opposite = with_distance_written_out(found.opposite);
    bool moves = false;
    bool by_row = false;
    const auto skip_call = [](std::string_view, std::span<const Tree>) { return Tree::named("t"); };
    for (const std::string& name : expr::resolve_calls(found.value, skip_call).names()) {
      const Source source = scope_.source_of(name).value_or(Source{.kind = Source::Kind::parameter});
      by_row = by_row || source.kind == Source::Kind::index || source.kind == Source::Kind::neighbour ||
               source.kind == Source::Kind::own || source.kind == Source::Kind::apart ||
               (source.kind == Source::Kind::side && sides_[source.index].size() > 1);
      moves =
          moves || source.kind == Source::Kind::time || source.kind == Source::Kind::particle ||
          source.kind == Source::Kind::apart || (source.kind == Source::Kind::own && name != "m") ||
          (source.at(0).kind == Source::Kind::variable && model_.variables().find(source.index) != nullptr);
    }
    // A sum has no sides for its terms, so error control must find their jumps.
    if (!moves || (found.in_call && by_row)) return std::nullopt;

    const auto key = [&](const Tree& value) {
      return std::tuple(values_.add(value), found.at_whole_numbers,
                        of_pairs || (by_row && rows->elements > 0) ? rows.get() : nullptr);
    };
    const bool reversed = !found.at_whole_numbers && known_.contains(key(found.opposite));
    const auto [place, is_new] =
        known_.try_emplace(key(reversed ? found.opposite : found.value), switches_.size());
    if (is_new) add_switch(found, text, by_row ? rows.get() : nullptr);
    std::vector<std::uint32_t>& watched = switches_[place->second].rows;
    if (by_row) rows->each([&](std::uint32_t row) { watched.push_back(row); });
    std::ranges::sort(watched);
    watched.erase(std::unique(watched.begin(), watched.end()), watched.end());
    const Tree side = Tree::named(side_name(place->second + 1));
    return reversed ? -side : side;
  };
  return expr::hold_switches(tree, Tree::named(side_name(0)), stand_in);
}

void TypedSlopes::add_switch(const expr::Switch& found, const std::string& text, const Rows* rows) {
  const bool of_pairs = rows != nullptr && !rows->pairs.empty();
  const bool located = found.length > 0 && found.offset < text.size();
  switches_.push_back({quantity(found.value, rows), located ? text.substr(found.offset, found.length) : text,
                       found.at_whole_numbers, rows != nullptr && !of_pairs && rows->elements == 0,
                       std::vector<std::uint32_t>(rows == nullptr ? 1 : 0)});
  sides_.emplace_back(rows == nullptr      ? 1
                      : of_pairs           ? rows->pairs.size()
                      : rows->elements > 0 ? rows->elements
                                           : model_.size());
}

}  // namespace phasebox::physics
