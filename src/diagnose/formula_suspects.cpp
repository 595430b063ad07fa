#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "diagnose/simple_numbers.hpp"
#include "diagnose/suspect.hpp"

namespace phasebox::diagnose {
namespace {

using Kind = Mistake::Kind;

/// "half a step", "2 steps", "1/3 of a step".
std::string steps_in_words(double share) {
  if (share == 0.5) return "half a step";
  if (share == 1) return "a whole step";
  return spell_number(share) + (share > 0 && share < 1 ? " of a step" : " steps");
}

class FormulaSuspects {
 public:
  FormulaSuspects(const Program& right, Recipe recipe)
      : right_(right), recipe_(std::make_shared<const Recipe>(std::move(recipe))) {
    const std::vector<Recipe::Line>& lines = recipe_->lines;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (lines[line].time) add_time(line);
      for (std::size_t sum = 0; sum < lines[line].sums.size(); ++sum) {
        if (lines[line].sums[sum].terms.empty()) continue;
        add_numbers({line, sum});
        add_misspellings({line, sum});
      }
      if (line > 0 && !lines[line - 1].time && !lines[line].time) add_exchange(line);
    }
    if (!recipe_->second_order() && lines.size() > 3) add_to_all_stages();
  }

  std::vector<Suspect> all;

 private:
  struct Place {
    std::size_t line;
    std::size_t sum;

    template <class AnyRecipe>
    auto& terms(AnyRecipe& recipe) const {
      return recipe.lines[line].sums[sum].terms;
    }
  };

  using Change = std::function<void(Recipe&, Values)>;
  using Words = std::function<Mistake(Values)>;

  /// The mistake shows the whole method, with each changed line before its right form.
  Suspect& add(std::size_t line, std::vector<double> right, const Change& change, const Words& words) {
    const auto changed = [change, recipe = recipe_](Values values) {
      Recipe wrong = *recipe;
      change(wrong, values);
      return wrong;
    };
    const auto program = [changed, program = right_](Values values) mutable {
      program.recipe = changed(values);
      return std::optional(program);
    };
    const auto mistake = [changed, words, recipe = recipe_](Values values) {
      Mistake found = words(values);
      const Recipe wrong = changed(values);
      for (std::size_t i = 0; i < wrong.lines.size(); ++i) {
        const bool same = wrong.text(i) == recipe->text(i);
        if (!same) found.lines.push_back({wrong.text(i), CodeLine::Whose::yours});
        found.lines.push_back({recipe->text(i), same ? CodeLine::Whose::both : CodeLine::Whose::right});
      }
      return found;
    };
    const int rank = right.empty() ? 0 : 1;
    return all.emplace_back(Suspect{.right = std::move(right),
                                    .program = program,
                                    .mistake = mistake,
                                    .family = of_the_lines + static_cast<int>(line),
                                    .rank = rank});
  }

  /// With no open numbers.
  void add(std::size_t line, const std::function<void(Recipe&)>& change, const Mistake& mistake) {
    add(
        line, {}, [change](Recipe& recipe, Values) { change(recipe); },
        [mistake](Values) { return mistake; });
  }

  const std::string& target(std::size_t line) const { return recipe_->names[recipe_->lines[line].target]; }
  Kind kind(std::size_t line) const { return recipe_->lines[line].time ? Kind::stage : Kind::weight; }

  /// "The fourth stage", or "The update of v".
  std::string subject(std::size_t line) const {
    constexpr std::array ordinals{"first", "second", "third", "fourth", "fifth", "sixth", "seventh"};
    if (!recipe_->lines[line].time)
      return recipe_->second_order() ? "The update of " + target(line) : "The last line";
    if (recipe_->second_order() || line >= ordinals.size()) return "The stage " + target(line);
    return fmt::format("The {} stage", ordinals[line]);
  }

  void add_time(std::size_t line) {
    const double right = *recipe_->lines[line].time;
    const auto words = [=, who = subject(line), name = target(line)](Values c) {
      const auto time = [](double share) { return share == 0 ? "t" : "t plus " + steps_in_words(share); };
      return Mistake{Kind::time, fmt::format("{} is taken at {}, not at {}.", who, time(c[0]), time(right)),
                     name, c[0]};
    };
    add(
        line, {right}, [=](Recipe& recipe, Values c) { recipe.lines[line].time = c[0]; }, words)
        .family = of_the_clock;
  }

  /// One weight, all of them by one factor, and each by itself.
  void add_numbers(Place place) {
    const std::vector<Recipe::Term>& terms = place.terms(*recipe_);
    const std::string who = subject(place.line);
    const Kind of_kind = kind(place.line);
    std::vector<double> weights;
    weights.reserve(terms.size());
    for (const Recipe::Term& term : terms) weights.push_back(term.weight);
    const auto used = std::ranges::count_if(weights, [](double weight) { return weight != 0; });
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const double right = weights[i];
      const bool is_stride = of_kind == Kind::stage && used == 1 && right != 0;
      const auto words = [=, name = target(place.line), source = recipe_->names[terms[i].source]](Values w) {
        const std::string text =
            is_stride && w[0] > 0
                ? fmt::format("{} goes {}, not {}.", who, steps_in_words(w[0]), steps_in_words(right))
            : w[0] == 0 ? fmt::format("{} leaves out {}.", who, source)
                        : fmt::format("{} gives {} a weight of {}, not {}.", who, source, spell_number(w[0]),
                                      spell_number(right));
        return Mistake{of_kind, text, of_kind == Kind::stage ? name : source, w[0]};
      };
      Suspect& one =
          add(place.line, {right}, [=](Recipe& r, Values w) { place.terms(r)[i].weight = w[0]; }, words);
      if (recipe_->lines.size() == 2) one.family = of_the_step;  // Euler's one weight is its step.
      if (!is_stride || recipe_->second_order()) continue;
      const auto with_time = [=](Recipe& r, Values w) {
        r.lines[place.line].time = place.terms(r)[i].weight = w[0];
      };
      add(place.line, {right}, with_time, words).rank = 2;
    }
    if (terms.size() < 2) return;
    const auto scale = [=](Recipe& recipe, Values factor) {
      for (Recipe::Term& term : place.terms(recipe)) term.weight *= factor[0];
    };
    const auto scaled = [=](Values factor) {
      return Mistake{of_kind, fmt::format("{} adds {} times what it should.", who, spell_number(factor[0])),
                     "", factor[0]};
    };
    if (used > 1) add(place.line, {1}, scale, scaled);
    const auto same_for_all = [=](Recipe& recipe, Values w) {
      for (Recipe::Term& term : place.terms(recipe)) term.weight = w[0];
    };
    const auto all_alike = [=](Values w) {
      return Mistake{of_kind, fmt::format("{} gives every slope a weight of {}.", who, spell_number(w[0])),
                     "", w[0]};
    };
    if (of_kind == Kind::weight && !recipe_->second_order())
      add(place.line, {1.0 / static_cast<double>(terms.size())}, same_for_all, all_alike).rank = 2;
    const auto set_all = [=](Recipe& recipe, Values w) {
      for (std::size_t i = 0; i < w.size(); ++i) place.terms(recipe)[i].weight = w[i];
    };
    add(place.line, weights, set_all, [=](Values) {
      return Mistake{of_kind, who + " has the wrong weights."};
    }).rank = 3;
  }

  /// One slope written for another, and an h too few or too many.
  void add_misspellings(Place place) {
    const std::vector<Recipe::Term>& terms = place.terms(*recipe_);
    const std::string who = subject(place.line);
    const auto mistake = [&](const std::string& text) {
      return Mistake{kind(place.line), who + text, target(place.line)};
    };
    for (std::size_t i = 0; i < terms.size(); ++i) {
      for (std::size_t j = 0; j < terms.size() && terms[i].weight != 0; ++j) {
        if (i == j || terms[i].power != terms[j].power) continue;
        add(
            place.line,
            [=](Recipe& recipe) { place.terms(recipe)[i].source = place.terms(recipe)[j].source; },
            mistake(fmt::format(" has {} in place of {}.", recipe_->names[terms[j].source],
                                recipe_->names[terms[i].source])));
      }
    }
    const int highest = terms.back().power;
    for (const int more : {-1, 1}) {
      const auto change = [=](Recipe& recipe) {
        for (Recipe::Term& term : place.terms(recipe)) term.power += term.power == highest ? more : 0;
      };
      add(place.line, change, mistake(more < 0 ? " lacks a factor h." : " has one factor h too many."));
      if (recipe_->lines.size() > 2) continue;
      all.back().family = of_the_step;
      all.back().rank = -1;
    }
  }

  void add_exchange(std::size_t line) {
    add(line, [=](Recipe& recipe) { std::swap(recipe.lines[line - 1], recipe.lines[line]); },
        {Kind::order, fmt::format("{} is updated first, so the update of {} sees its new value.",
                                  target(line), target(line - 1))});
  }

  /// A misunderstanding, unlike a slip of the finger, goes through every stage.
  void add_to_all_stages() {
    const auto add_to_terms = [&](const std::function<void(Recipe::Term&)>& change, const char* text) {
      const auto everywhere = [=](Recipe& recipe) {
        for (Recipe::Line& line : recipe.lines) {
          if (line.time) std::ranges::for_each(line.sums[0].terms, change);
        }
      };
      add(recipe_->lines.size(), everywhere, {Kind::stage, text});
    };
    add_to_terms([](Recipe::Term& term) { term.power = 0; }, "The stages lack their factor h.");
    add_to_terms([](Recipe::Term& term) { term.power = 2; }, "The stages have one factor h too many.");
    add_to_terms([](Recipe::Term& term) { term.source = 1; }, "Every stage goes along k1.");
    add_to_terms([](Recipe::Term& term) { term.weight = term.weight == 0 ? 0 : 1; },
                 "Every stage goes a whole step.");
  }

  Program right_;
  std::shared_ptr<const Recipe> recipe_;
};

}  // namespace

std::vector<Suspect> formula_suspects(const Program& right) {
  std::optional<Recipe> recipe = recipe_of(right.method->id, right.equations->model()->scene());
  return recipe ? FormulaSuspects(right, std::move(*recipe)).all : std::vector<Suspect>();
}

}  // namespace phasebox::diagnose
