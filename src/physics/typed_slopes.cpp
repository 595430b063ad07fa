#include "physics/typed_slopes.hpp"

#include <algorithm>
#include <set>

#include "expr/indices.hpp"
#include "physics/pair_potential.hpp"

namespace phasebox::physics {
namespace {

using expr::Tree;

/// Among more pairs or terms than this some switch is always flipping, and error control finds the jumps for
/// less.
constexpr std::size_t few = 200;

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
  Formula& formula = formulas_.emplace_back(Formula{typed, typed, std::move(rows), unknown, is_force});
  formula.held = hold(formula, text);
  return user.adopt(can_hold() ? formula.held : typed);
}

Tree TypedSlopes::enter(const Potential& law, const Tree& energy, std::size_t count,
                        const ListPairs& list_pairs, std::shared_ptr<const Rows>& pairs) {
  Potential& potential = potentials_.emplace_back(law);
  if (count == 0 || policy_.use == SwitchPolicy::Use::ignore) return energy;
  const bool has_switches = !expr::switches(energy).empty();
  if (has_switches) potential.jump = jump_in_potential(law.text, model_.scene());
  if (potential.jump >= 0.999'999 * law.cutoff.value_or(HUGE_VAL)) potential.jump.reset();
  // A few of many pairs still show a pulse in time.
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
  const Tree held = lists_all ? hold({.typed = energy, .rows = rows}, law.text) : energy;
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

/// True if the formula gives the rate of this very unknown, or of one that is like it.
bool TypedSlopes::acts_on(const Formula& formula, const Source& source) const {
  if (source.kind == Source::Kind::own || source.kind == Source::Kind::particle)
    return formula.is_force ? source.is_velocity() : model_.is_flow();
  const Source first = source.at(0);
  const auto* place = first.kind == Source::Kind::variable ? model_.variables().find(first.index) : nullptr;
  return place != nullptr && place->index == formula.unknown;
}

TypedSlopes::Reads TypedSlopes::reads_of(const Tree& value, const Formula& formula) const {
  using enum Source::Kind;
  Reads reads;
  const auto skip_call = [](std::string_view, std::span<const Tree>) { return Tree::named("t"); };
  for (const std::string& name : expr::resolve_calls(value, skip_call).names()) {
    const Source source = scope_.source_of(name).value_or(Source{.kind = parameter});
    const Source::Kind kind = source.kind;
    reads.row |= kind == index || kind == neighbour || kind == own || kind == apart ||
                 (kind == side && sides_[source.index].size() > 1);
    reads.own_unknown |= acts_on(formula, source);
    reads.motion |= kind == time || kind == particle || kind == apart || (kind == own && name != "m") ||
                    (source.at(0).kind == variable && model_.variables().find(source.index) != nullptr);
  }
  return reads;
}

/// What all the sums in a formula run over. Null if that differs, or is more than a few terms, or if a term
/// reaches past the end of its row.
std::shared_ptr<const Rows> TypedSlopes::terms_of_sums(const Tree& tree) {
  std::set<std::size_t> lengths;
  expr::resolve_calls(tree, [&](std::string_view, std::span<const Tree> values) {
    const auto& rows = scope_.vocabulary().rows;
    const auto row = rows.find(values.size() > 1 ? values[1].names().at(0) : "");
    const std::size_t length = row == rows.end() ? 0 : row->second.count;
    const bool is_plain = expr::interior_of(values[0], length, scope_.vocabulary()).count == length;
    lengths.insert(is_plain ? length : few + 1);
    return Tree::named("t");
  });
  const std::size_t length = lengths.size() == 1 ? *lengths.begin() : few + 1;
  const auto count = static_cast<std::uint32_t>(length > 0 ? length : model_.size());
  if (count > few) return nullptr;
  return terms_
      .try_emplace(length, std::make_shared<Rows>(Rows{.batches = batches_of(0, count), .elements = length}))
      .first->second;
}

Tree TypedSlopes::hold(const Formula& formula, const std::string& text) {
  if (policy_.use == SwitchPolicy::Use::ignore) return formula.typed;
  const bool of_pairs = !formula.rows->pairs.empty();
  const std::shared_ptr<const Rows> terms = terms_of_sums(formula.typed);
  const auto stand_in = [&](expr::Switch found) -> std::optional<Tree> {
    if (of_pairs) found.value = with_distance_written_out(found.value);
    if (of_pairs) found.opposite = with_distance_written_out(found.opposite);
    const Reads reads = reads_of(found.value, formula);
    const bool is_vector = !found.parts.empty();
    const Rows* const rows = !reads.row ? nullptr : found.in_call ? terms.get() : formula.rows.get();
    // Only a force that acts on a vector itself can hold it at zero. The direction of a planet's place is
    // smooth.
    if (!reads.motion || (reads.row && rows == nullptr) || (is_vector && !reads.own_unknown))
      return std::nullopt;

    const auto key = [&](const Tree& value) {
      return std::tuple(values_.add(value), found.at_whole_numbers, found.parts.size(),
                        rows != nullptr && (of_pairs || rows->elements > 0) ? rows : nullptr);
    };
    const bool reversed = !is_vector && !found.at_whole_numbers && known_.contains(key(found.opposite));
    const auto [place, is_new] =
        known_.try_emplace(key(reversed ? found.opposite : found.value), switches_.size());
    if (is_new) add_switch(found, text, rows);
    for (std::size_t k = 0; rows != nullptr && k < switches_[place->second].parts; ++k) {
      Switch& own = switches_[place->second + k];
      own.per_particle = own.per_particle && !found.in_call;
      rows->each([&](std::uint32_t row) { own.rows.push_back(row); });
      std::ranges::sort(own.rows);
      own.rows.erase(std::unique(own.rows.begin(), own.rows.end()), own.rows.end());
    }
    const Tree side = Tree::named(side_name(place->second + found.part + 1));
    return reversed ? -side : side;
  };
  return expr::hold_switches(formula.typed, Tree::named(side_name(0)), stand_in);
}

void TypedSlopes::add_switch(const expr::Switch& found, const std::string& text, const Rows* rows) {
  const bool of_pairs = rows != nullptr && !rows->pairs.empty();
  const bool located = found.length > 0 && found.offset < text.size();
  const std::vector<Tree> values = found.parts.empty() ? std::vector{found.value} : found.parts;
  const auto parts = static_cast<std::uint32_t>(values.size());
  for (std::uint32_t part = 0; part < parts; ++part) {
    switches_.push_back({quantity(values[part], rows),
                         located ? text.substr(found.offset, found.length) : text, found.at_whole_numbers,
                         rows != nullptr && !of_pairs && rows->elements == 0,
                         std::vector<std::uint32_t>(rows == nullptr ? 1 : 0), nullptr, parts, part});
    sides_.emplace_back(rows == nullptr      ? 1
                        : of_pairs           ? rows->pairs.size()
                        : rows->elements > 0 ? rows->elements
                                             : model_.size());
  }
}

}  // namespace phasebox::physics
