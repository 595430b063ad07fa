#include "diagnose/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "diagnose/simple_numbers.hpp"
#include "scene/variables.hpp"

namespace phasebox::diagnose {
namespace {

class RecipeIntegrator final : public ode::Integrator {
 public:
  explicit RecipeIntegrator(Recipe recipe) : recipe_(std::move(recipe)), vectors_(recipe_.names.size()) {}

  ode::Outcome step(ode::Equation& f, const ode::Vector& u, double t, double h, ode::Vector& next,
                    ode::Memory& /*memory*/) override {
    const std::size_t parts = recipe_.second_order() ? 2 : 1;
    const std::size_t size = u.size() / parts;
    for (std::size_t i = 0; i < parts; ++i)
      vectors_[i] = ode::as_sum(ode::ConstSpan(u).subspan(i * size, size));
    for (const Recipe::Line& line : recipe_.lines) {
      for (std::size_t i = 0; i < line.sums.size(); ++i) add_up(line.sums[i], h, sums_[i]);
      if (!line.time) {
        vectors_[line.target] = sums_[0];
      } else if (parts == 2) {
        vectors_[line.target] = f.a(sums_[0], sums_[1], t + *line.time * h);
      } else {
        vectors_[line.target] = f(sums_[0], t + *line.time * h);
      }
    }
    for (std::size_t i = 0; i < parts; ++i) std::ranges::copy(vectors_[i], next.data() + i * size);
    return {};
  }

 private:
  void add_up(const Recipe::Sum& sum, double h, ode::Vector& out) {
    out = vectors_[sum.base];
    for (const auto& [weight, power, source] : sum.terms) {
      if (weight != 0) out = out + weight * (power == 1 ? h : std::pow(h, power)) * vectors_[source];
    }
  }

  Recipe recipe_;
  std::vector<ode::Vector> vectors_;
  std::array<ode::Vector, 2> sums_;
};

Recipe runge_kutta(const std::vector<std::vector<double>>& a, const std::vector<double>& b) {
  const auto sum_of = [](std::span<const double> weights) {
    Recipe::Sum sum;
    for (std::size_t j = 0; j < weights.size(); ++j) sum.terms.push_back({weights[j], 1, j + 1});
    return sum;
  };
  Recipe recipe{.names = {"u"}, .lines = {}};
  for (std::size_t i = 0; i < b.size(); ++i) {
    const auto row = std::span(a[i]).first(i);
    recipe.names.push_back(fmt::format("k{}", i + 1));
    recipe.lines.push_back({i + 1, {sum_of(row)}, std::accumulate(row.begin(), row.end(), 0.0)});
  }
  recipe.lines.push_back({0, {sum_of(b)}});
  return recipe;
}

std::optional<Recipe> second_order_recipe(std::string_view id) {
  enum : std::size_t { x, v, a0, a1 };
  using Line = Recipe::Line;
  const Line force{a0, {{x}, {v}}, 0};
  const Recipe::Sum taylor_x{x, {{1, 1, v}, {0.5, 2, a0}}};
  const Recipe::Sum euler_v{v, {{1, 1, a0}}};
  const Line mean_kick{v, {{v, {{0.5, 1, a0}, {0.5, 1, a1}}}}};
  const auto of = [](std::vector<Line> lines) { return Recipe{{"x", "v", "a0", "a1"}, std::move(lines)}; };
  if (id == "taylor") return of({force, {x, {taylor_x}}, {v, {euler_v}}});
  if (id == "symplectic-euler") return of({force, {v, {euler_v}}, {x, {{x, {{1, 1, v}}}}}});
  if (id == "verlet") return of({force, {x, {taylor_x}}, {a1, {{x}, euler_v}, 1}, mean_kick});
  if (id != "predictor-corrector") return std::nullopt;
  return of({force,
             {a1, {taylor_x, euler_v}, 1},
             {x, {{x, {{1, 1, v}, {0.25, 2, a0}, {0.25, 2, a1}}}}},
             mean_kick});
}

/// " + h/2*k1", " - 3*h^2*a0" or, with no vector, " + h".
std::string term_text(double weight, int power, const std::string& vector) {
  if (weight == 0) return "";
  const std::optional<Fraction> fraction = as_fraction(std::abs(weight), 48);
  const std::string number = fraction ? std::to_string(fraction->numerator) : spell_number(std::abs(weight));
  const std::string under =
      fraction && fraction->denominator > 1 ? "/" + std::to_string(fraction->denominator) : "";
  std::vector<std::string> factors;
  if (number != "1" || (power == 0 && vector.empty())) factors.push_back(number);
  if (power > 0) factors.push_back((power == 1 ? "h" : fmt::format("h^{}", power)) + under);
  if (!vector.empty()) factors.push_back(vector);
  return (weight < 0 ? " - " : " + ") + base::join(factors, "*") + (power > 0 ? "" : under);
}

std::string sum_text(const Recipe::Sum& sum, const std::vector<std::string>& names) {
  std::vector<Recipe::Term> terms = sum.terms;
  std::erase_if(terms, [](const Recipe::Term& term) { return term.weight == 0; });
  // Weights are written over their common denominator, as in h/6*(k1 + 2*k2 + 2*k3 + k4).
  long common = terms.size() > 1 ? 1 : 0;
  for (const Recipe::Term& term : terms) {
    const std::optional<Fraction> fraction = as_fraction(term.weight, 48);
    common = fraction && term.power == terms[0].power && common < 100
                 ? std::lcm(common, fraction->denominator)
                 : 0;
  }
  const auto scale = static_cast<double>(std::max(common, 1L));
  std::string text;
  for (const auto& [weight, power, source] : terms)
    text += term_text(weight * scale, common > 0 ? 0 : power, names[source]);
  if (common > 0)
    text = term_text(1 / scale, terms[0].power, (text[1] == '-' ? "(-" : "(") + text.substr(3) + ")");
  return names[sum.base] + text;
}

}  // namespace

std::string Recipe::text(std::size_t line) const {
  const auto& [target, sums, time] = lines[line];
  std::vector<std::string> parts;
  parts.reserve(sums.size() + 1);
  for (const Sum& sum : sums) parts.push_back(sum_text(sum, names));
  if (!time) return names[target] + " = " + parts.front();
  parts.push_back("t" + term_text(*time, 1, ""));
  return fmt::format("{} = {}({})", names[target], second_order() ? "a" : "f", base::join(parts));
}

std::optional<Recipe> recipe_of(std::string_view id, const scene::Scene& scene) {
  if (const auto own = std::ranges::find(scene.tableaus, id, &scene::Tableau::name);
      own != scene.tableaus.end()) {
    for (std::size_t i = 0; i < own->a.size(); ++i) {
      if (std::ranges::any_of(std::span(own->a[i]).subspan(i), [](double a) { return a != 0; })) return {};
    }
    return runge_kutta(own->a, own->b);
  }
  if (id == "euler") return runge_kutta({{}}, {1});
  if (id == "midpoint") return runge_kutta({{}, {0.5}}, {0, 1});
  if (id == "heun") return runge_kutta({{}, {1}}, {0.5, 0.5});
  if (id == "rk4") return runge_kutta({{}, {0.5}, {0, 0.5}, {0, 0, 1}}, {1. / 6, 1. / 3, 1. / 3, 1. / 6});
  return scene::is_first_order(scene) ? std::nullopt : second_order_recipe(id);
}

std::unique_ptr<ode::Integrator> make_integrator(Recipe recipe) {
  return std::make_unique<RecipeIntegrator>(std::move(recipe));
}

}  // namespace phasebox::diagnose
