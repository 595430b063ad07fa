#include "ui/lab/method_draft.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/number.hpp"
#include "base/text.hpp"
#include "integrators/own_methods.hpp"
#include "scene/formulas.hpp"
#include "scene/multistep.hpp"
#include "step/methods.hpp"

namespace phasebox::ui {
namespace {

using scene::Path;
using scene::Value;

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::vector<Value> values_of_lines(std::string_view text) {
  std::vector<Value> values;
  for (const std::string& line : lines_of(text)) values.push_back(Value::text(line));
  return values;
}

Value value_of_cell(const std::string& cell) { return Value::typed(base::trim(cell).empty() ? "0" : cell); }

/// Throws expr::Error.
double number_in(const std::string& cell, const expr::Vocabulary& vocabulary) {
  if (base::trim(cell).empty()) return 0;
  if (const std::optional<double> plain = base::parse_number(cell)) return *plain;
  const double value = scene::constant_in(vocabulary, cell);
  if (!std::isfinite(value)) throw expr::Error("this is not a finite number", 0, cell.size());
  return value;
}

DraftCheck check_cells(const MethodDraft& draft, const scene::Scene& scene) {
  const expr::Vocabulary vocabulary = scene::vocabulary_of(scene);
  std::vector<std::vector<double>> rows(draft.cells.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::string& cell : draft.cells[i]) {
      try {
        rows[i].push_back(number_in(cell, vocabulary));
      } catch (const expr::Error& error) {
        return {.mistake = error.what(), .cell = {{i, rows[i].size()}}};
      }
    }
  }
  if (draft.is_tableau())
    return {integrators::tableau_method(draft.name, {rows.begin(), rows.end() - 1}, rows.back())};
  if (rows[0].back() == 0)
    return {.mistake = "The last α multiplies the new state, and must not be 0.",
            .cell = {{0, rows[0].size() - 1}}};
  try {
    return {step::method_from(scene, scene::Multistep{draft.name, rows[0], rows[1], draft.start})};
  } catch (const std::invalid_argument& error) {
    return {.mistake = error.what()};
  }
}

/// A list of numbers, as the file spells them.
std::vector<std::string> cells_at(const scene::Draft& text, const Path& list,
                                  const std::vector<double>& numbers) {
  std::vector<std::string> cells(numbers.size());
  for (std::size_t j = 0; j < numbers.size(); ++j)
    cells[j] = text.string(list / j).value_or(base::format_number(numbers[j]));
  return cells;
}

std::vector<MethodTemplate> multistep_templates() {
  return {{"Multistep: Adams–Bashforth 4",
           {"ab4", "", {{"0", "0", "0", "-1", "1"}, {"-9/24", "37/24", "-59/24", "55/24", "0"}}, "rk4"}},
          {"Multistep: Adams–Moulton 3 (implicit)",
           {"am3", "", {{"0", "-1", "1"}, {"-1/12", "8/12", "5/12"}}, "rk4"}},
          {"Multistep: BDF3 (implicit)",
           {"bdf3", "", {{"-2", "9", "-18", "11"}, {"0", "0", "0", "6"}}, "trapezoid"}}};
}

}  // namespace

void MethodDraft::set_stages(std::size_t count) {
  const std::vector<std::string> b = cells.back();
  cells.pop_back();
  cells.resize(count);
  cells.push_back(b);
  for (std::vector<std::string>& row : cells) row.resize(count, "0");
}

std::vector<std::string> texts_of(const std::vector<MethodDraft>& drafts) {
  std::vector<std::string> texts;
  for (const MethodDraft& draft : drafts) {
    std::string cells;
    for (const std::vector<std::string>& row : draft.cells) cells += base::join(row, "\n") + '\n';
    texts.insert(texts.end(), {draft.name, draft.start, draft.step, cells});
  }
  return texts;
}

std::vector<MethodDraft> drafts_in(const std::vector<std::string>& texts) {
  std::vector<MethodDraft> drafts;
  for (std::size_t i = 0; i + 3 < texts.size(); i += 4) {
    MethodDraft draft{.name = texts[i], .step = texts[i + 2], .start = texts[i + 1]};
    // A tableau of s stages has s + 1 rows of s cells, and a multistep method has two rows.
    const std::vector<std::string> cells = lines_of(texts[i + 3]);
    const auto columns =
        draft.start.empty() ? static_cast<std::size_t>(std::sqrt(cells.size())) : cells.size() / 2;
    const std::size_t rows = draft.start.empty() ? columns + 1 : 2;
    if (columns > 0) draft.cells.assign(rows, std::vector<std::string>(columns));
    for (std::size_t k = 0; k < std::min(cells.size(), rows * columns); ++k)
      draft.cells[k / columns][k % columns] = cells[k];
    drafts.push_back(std::move(draft));
  }
  return drafts;
}

std::vector<MethodTemplate> method_templates(const scene::Scene& scene) {
  std::vector<MethodTemplate> all;
  if (!step::why_unsuited(scene, *integrators::find_builtin("verlet"))) {
    all = {
        {"Euler, in x and v", {"my-euler", "a0 = a(x, v, t)\nx = x + h*v\nv = v + h*a0"}},
        {"Velocity Verlet",
         {"my-verlet",
          "a0 = a(x, v, t)\nx = x + h*v + h^2/2*a0\na1 = a(x, v + h*a0, t + h)\nv = v + h/2*(a0 + a1)"}},
        {"Drift, kick, drift", {"my-leapfrog", "x = x + h/2*v\nv = v + h*a(x, v, t + h/2)\nx = x + h/2*v"}},
        {"Beeman (with memory)",
         {.name = "my-beeman",
          .step = "x = x + h*v + h^2/6*(4*a0 - old)\na1 = a(x, v + h*a0, t + h)\n"
                  "v = v + h/6*(2*a1 + 5*a0 - old)\nold = a0\na0 = a1",
          .start = "a0 = a(x, v, t)\nold = a0"}}};
  }
  all.insert(all.end(),
             {{"Midpoint, in f", {"my-midpoint", "k1 = f(x, t)\nk2 = f(x + h/2*k1, t + h/2)\nx = x + h*k2"}},
              {"Two-step midpoint (with memory)",
               {.name = "my-two-step",
                .step = "new = old + 2*h*f(x, t)\nold = x\nx = new",
                .start = "old = x - h*f(x, t)"}},
              {"Tableau: Ralston", {"ralston", "", {{"0", "0"}, {"2/3", "0"}, {"1/4", "3/4"}}}},
              {"Tableau: Kutta's third order",
               {"kutta3", "", {{"0", "0", "0"}, {"1/2", "0", "0"}, {"-1", "2", "0"}, {"1/6", "2/3", "1/6"}}}},
              {"Tableau: RK4",
               {"my-rk4",
                "",
                {{"0", "0", "0", "0"},
                 {"1/2", "0", "0", "0"},
                 {"0", "1/2", "0", "0"},
                 {"0", "0", "1", "0"},
                 {"1/6", "1/3", "1/3", "1/6"}}}},
              {"Tableau: Radau IIA (implicit)",
               {"radau3", "", {{"5/12", "-1/12"}, {"3/4", "1/4"}, {"3/4", "1/4"}}}}});
  std::ranges::move(multistep_templates(), std::back_inserter(all));
  for (MethodTemplate& each : all) {
    const std::string stem = each.draft.name;
    for (int n = 2; path_of_method(scene, each.draft.name); ++n)
      each.draft.name = stem + "-" + std::to_string(n);
  }
  return all;
}

std::vector<MethodDraft> own_methods(const scene::Document& document) {
  const scene::Scene& scene = document.scene();
  std::vector<MethodDraft> drafts;
  drafts.reserve(scene.methods.size() + scene.tableaus.size());
  for (const scene::TypedMethod& typed : scene.methods)
    drafts.push_back(
        {.name = typed.name, .step = base::join(typed.step, "\n"), .start = base::join(typed.start, "\n")});
  const std::vector<scene::Multistep>& multisteps = scene::multisteps_of(scene);
  if (scene.tableaus.empty() && multisteps.empty()) return drafts;

  const scene::Draft text(document.text());
  for (std::size_t k = 0; k < scene.tableaus.size(); ++k) {
    const scene::Tableau& tableau = scene.tableaus[k];
    MethodDraft draft{.name = tableau.name};
    for (std::size_t i = 0; i < tableau.a.size(); ++i)
      draft.cells.push_back(cells_at(text, {"tableau", k, "a", i}, tableau.a[i]));
    draft.cells.push_back(cells_at(text, {"tableau", k, "b"}, tableau.b));
    drafts.push_back(std::move(draft));
  }
  for (std::size_t k = 0; k < multisteps.size(); ++k) {
    drafts.push_back({.name = multisteps[k].name,
                      .cells = {cells_at(text, {"multistep", k, "alpha"}, multisteps[k].alpha),
                                cells_at(text, {"multistep", k, "beta"}, multisteps[k].beta)},
                      .start = multisteps[k].starter});
  }
  return drafts;
}

DraftCheck check_draft(const MethodDraft& draft, const scene::Scene& scene) {
  if (!draft.cells.empty()) return check_cells(draft, scene);

  const std::vector<std::string> lines = lines_of(draft.step);
  const std::vector<std::string> start = lines_of(draft.start);
  try {
    integrators::Method method = integrators::typed_method(
        draft.name, lines, scene::vocabulary_of(scene).constants, start, scene.formulas);
    if (const auto reason = step::why_unsuited(scene, method))
      return {.mistake = "this step " + *reason + "; use f(x, t)"};
    return {std::move(method)};
  } catch (const expr::StepError& error) {
    std::size_t offset = error.offset;
    for (std::size_t i = 0; i < error.line; ++i) offset += (error.in_start ? start : lines)[i].size() + 1;
    return {.mistake = "Line " + std::to_string(error.line + 1) + ": " + error.what(),
            .in_start = error.in_start,
            .offset = offset,
            .length = error.length};
  }
}

std::optional<Path> path_of_method(const scene::Scene& scene, std::string_view name) {
  std::optional<Path> path;
  const auto look_in = [&](const char* table, const auto& methods) {
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (integrators::same_id(methods[i].name, name)) path = Path{table, i};
    }
  };
  look_in("method", scene.methods);
  look_in("tableau", scene.tableaus);
  look_in("multistep", scene::multisteps_of(scene));
  return path;
}

std::string text_with_method(const scene::Document& document, const MethodDraft& draft, bool replaces) {
  std::vector<Value> rows = values_of_lines(draft.step);
  for (const std::vector<std::string>& row : draft.cells) {
    std::vector<Value> values(row.size());
    std::ranges::transform(row, values.begin(), value_of_cell);
    rows.push_back(Value::list(values));
  }
  std::vector<scene::Entry> entries{{"name", Value::text(draft.name)}};
  if (draft.is_tableau()) {
    entries.insert(entries.end(), {{"a", Value::lines({rows.begin(), rows.end() - 1})}, {"b", rows.back()}});
  } else if (draft.is_multistep()) {
    entries.insert(entries.end(),
                   {{"alpha", rows[0]}, {"beta", rows[1]}, {"starter", Value::text(draft.start)}});
  } else {
    if (!draft.start.empty()) entries.push_back({"start", Value::lines(values_of_lines(draft.start))});
    entries.push_back({"step", Value::lines(rows)});
  }

  scene::Draft text(document.text());
  if (const std::optional<Path> path = path_of_method(document.scene(), draft.name); path && replaces) {
    for (const scene::Entry& entry : entries) text.set(*path / entry.key, entry.value);
    if (draft.start.empty()) text.remove(*path / "start");
  } else {
    text.append({draft.is_tableau() ? "tableau" : draft.is_multistep() ? "multistep" : "method"}, entries);
  }
  return text.text();
}

}  // namespace phasebox::ui
