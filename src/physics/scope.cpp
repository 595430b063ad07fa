#include "physics/scope.hpp"

#include <algorithm>

#include "physics/aggregates.hpp"
#include "physics/stencil.hpp"
#include "scene/formulas.hpp"
#include "scene/generators.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {
namespace {

/// Before a name, this stands for pre(NAME).
constexpr char earlier_mark = '<';

}  // namespace

Scope::Scope(const scene::Scene& scene)
    : scene_(scene), vocabulary_(scene::vocabulary_of(scene)), variables_(scene::starting_values(scene)) {
  for (const scene::Parameter& parameter : scene.parameters) parameters_.push_back(parameter.value);
}

Scope::~Scope() = default;

std::optional<Source> Scope::source_of(std::string_view name) const {
  if (const auto index = Aggregates::index_of(name)) return Source{Source::Kind::aggregate, *index};
  if (name.starts_with(earlier_mark)) return Source{Source::Kind::earlier};
  if (name.starts_with('$'))
    return Source{Source::Kind::side, static_cast<std::uint32_t>(std::stoul(std::string(name.substr(1))))};
  if (const auto apart = std::ranges::find(apart_names, name); apart != apart_names.end())
    return Source{Source::Kind::apart, 0, static_cast<std::size_t>(apart - apart_names.begin())};
  if (name == "t") return Source{Source::Kind::time};
  if (name == "dt") return Source{Source::Kind::step};
  for (std::uint32_t i = 0; i < parameters_.size(); ++i) {
    if (scene_.parameters[i].name == name) return Source{Source::Kind::parameter, i};
  }
  if (name == "i" && !vocabulary_.rows.empty()) return Source{Source::Kind::index};
  const std::size_t velocity = name.ends_with(".v") ? 3 : 0;
  if (const auto element = expr::element_named(name); element && element->relative) {
    const auto first =
        scene::find_slot(scene_, expr::Element{element->row, 0, false, element->is_velocity}.name());
    if (!first) return std::nullopt;
    return Source{Source::Kind::neighbour, static_cast<std::uint32_t>(*first + element->index), velocity};
  }
  if (const auto slot = scene::find_slot(scene_, name))
    return Source{Source::Kind::variable, static_cast<std::uint32_t>(*slot), velocity};
  const auto [owner, member] = scene::split_member(name);
  const auto part = static_cast<std::size_t>(std::ranges::find(own_names, owner.empty() ? name : member) -
                                             own_names.begin());
  if (part == own_names.size()) return std::nullopt;
  if (owner.empty()) return Source{Source::Kind::own, 0, part};
  if (!particle_names_) particle_names_.emplace(scene_);
  const auto particle = particle_names_->particle(owner);
  if (!particle || member == "m") return std::nullopt;
  return Source{Source::Kind::particle, *particle, part};
}

std::vector<Source> Scope::sources_of(const expr::Tree& tree) const {
  std::vector<Source> sources;
  for (const std::string& name : tree.names()) sources.push_back(source_of(name).value());
  return sources;
}

double* Scope::resolve(std::string_view name) {
  const std::optional<Source> source = source_of(name);
  if (!source) return nullptr;
  switch (source->kind) {
    case Source::Kind::time: return &t;
    case Source::Kind::step: return &dt;
    case Source::Kind::parameter: return &parameters_[source->index];
    case Source::Kind::variable: return &variables_[source->index];
    case Source::Kind::aggregate: return aggregates_->value(source->index);
    case Source::Kind::own: return &own_[source->part];
    case Source::Kind::particle: return &named[source->index][source->part];
    case Source::Kind::side: return (*sides_)[source->index].data();
    case Source::Kind::earlier:
      resolve(name.substr(1));  // So that its particle is loaded.
      return &earlier_[std::string(name)];
    case Source::Kind::apart:
    case Source::Kind::index:
    case Source::Kind::neighbour: break;
  }
  return nullptr;
}

void Scope::remember() {
  for (auto& [name, value] : earlier_) value = *resolve(std::string_view(name).substr(1));
}

expr::Tree Scope::adopt(const expr::Tree& parsed) {
  return with_parameters(expr::resolve_calls(parsed, [&](std::string_view function, auto values) {
    return function == "pre" ? expr::Tree::named(earlier_mark + values[0].names().at(0))
                             : aggregate(function, values);
  }));
}

expr::Tree Scope::aggregate(std::string_view function, std::span<const expr::Tree> values) {
  if (!aggregates_) aggregates_ = std::make_unique<Aggregates>(*this);
  if (const auto row = vocabulary_.rows.find(values.size() > 1 ? values[1].names().at(0) : "");
      row != vocabulary_.rows.end()) {
    const std::size_t count = row->second.count;
    return sum_over_row(values[0], count) / (function == "mean" ? static_cast<double>(count) : 1);
  }
  Population population{0, static_cast<std::uint32_t>(scene::particle_count(scene_)), function == "mean"};
  if (values.size() > 1) {
    const scene::Generated group = scene::generator_in_sum(scene_, values[1]).value();
    population.first = static_cast<std::uint32_t>(group.first);
    population.count = static_cast<std::uint32_t>(group.count);
  }
  return aggregates_->add(with_parameters(values[0]), population);
}

expr::Tree Scope::sum_over_row(const expr::Tree& term, std::size_t count) {
  const RowFormula terms(term, count, vocabulary_);
  expr::Tree sum;
  if (terms.interior.count > 0)
    sum = aggregates_->add(with_parameters(terms.inside),
                           {.count = static_cast<std::uint32_t>(terms.interior.count), .of_row = true});
  for (const RowFormula::Edge& edge : terms.edges) sum = sum + adopt(edge.tree);
  return sum;
}

expr::Tree Scope::with_parameters(const expr::Tree& tree) {
  return expr::substitute(tree, [&](std::string_view name) -> std::optional<expr::Tree> {
    const std::optional<Source> source = source_of(name);
    if (!source) return std::nullopt;
    if (source->kind == Source::Kind::parameter) return parameters_[source->index];
    reads_time_ = reads_time_ || source->kind == Source::Kind::time;
    reads_variables_ = reads_variables_ || source->at(0).kind == Source::Kind::variable;
    reads_velocities_ = reads_velocities_ || source->is_velocity();
    return std::nullopt;
  });
}

expr::Expression Scope::compile(std::span<const expr::Tree> trees) {
  return {trees, [this](std::string_view name) { return resolve(name); }};
}

void Scope::load_particles(ConstPoints x, ConstPoints v, const Mobility& mobility) {
  for (auto& [i, coordinates] : named) {
    const Vec3 position = x[i];
    const Vec3 velocity = v.size() == 0 ? Vec3(0) : v[i];
    coordinates = {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z};
  }
  if (aggregates_) aggregates_->evaluate(x, v, mobility);
}

void Scope::follow(const std::optional<Source>& changed, ConstPoints x, const Mobility& mobility) {
  if (changed && changed->kind == Source::Kind::particle && named.contains(changed->index)) {
    const Vec3 position = x[changed->index];
    named[changed->index] = {position.x, position.y, position.z};
  }
  if (aggregates_) aggregates_->follow(changed, x, mobility);
}

void Scope::load_own(const Vec3& position, const Vec3& velocity, double mass) {
  own_ = {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, mass};
}

void Scope::load_variables(std::span<const double> values) { std::ranges::copy(values, variables_.begin()); }

}  // namespace phasebox::physics
