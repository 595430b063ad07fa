#include "analysis/walkthrough.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/number.hpp"
#include "integrators/multistep.hpp"

namespace phasebox::analysis {
namespace {

using integrators::Method;
using integrators::StageNote;

/// Of a long search by Newton's method, only this many pages at either end are told.
constexpr std::size_t most_at_either_end = 20;

double gap(const StepRecord& record, const StepPoint& one, const StepPoint& other) {
  return std::max(glm::length(one.x - other.x), record.second_order ? glm::length(one.v - other.v) : 0);
}

Reading number(std::string name, double value) { return {std::move(name), std::nullopt, value}; }

std::vector<Reading> state_readings(const StepRecord& record, const StepPoint& point) {
  std::vector<Reading> readings{number("t", point.t), {"x", point.x}};
  if (record.second_order) readings.push_back({"v", point.v});
  return readings;
}

Page start_page(const StepRecord& record) {
  Page page{.title = "The start",
            .text = record.truth.empty()
                        ? "The true path from here changes too fast to be drawn."
                        : "The grey line is the true path from here, for the length of one step.",
            .points = {record.start},
            .readings = state_readings(record, record.start)};
  page.readings.push_back(number("h", record.h));
  return page;
}

Page memory_page(const StepRecord& record, const Method& method) {
  Page page{.title = "What it remembers"};
  const StepPoint& kept = *record.remembered;
  if (method.implicit) {
    page.symbol = "u₋₁";
    page.text = "The state one step ago. A parabola will be put through it, the start and the new state.";
    page.points = {kept};
    page.readings = state_readings(record, kept);
  } else {
    page.text = "The slope one step ago, which costs no new evaluation.";
    page.readings = {{"k₋₁, for x", kept.x}};
    if (record.second_order) page.readings.push_back({"k₋₁, for v", kept.v});
  }
  return page;
}

std::vector<Page> evaluation_pages(const StepRecord& record, const Method& method) {
  std::vector<Page> pages;
  std::size_t room = 0;  // Coupled stages are guessed together, and so told together.
  for (std::size_t i = 0; i < record.evaluations.size(); ++i) {
    const auto& [at, of_start] = record.evaluations[i];
    if (room > 0) {
      --room;
      pages.back().points.push_back(at);
      continue;
    }
    const std::size_t last = method.stages.size() - 1;
    const StageNote& note = method.stages[std::min(pages.size(), last)];
    const bool guess = method.implicit && !of_start;
    const bool repeats = pages.size() > last || (guess && pages.size() == last && last > 0);
    pages.push_back({.kind = guess ? Page::Kind::guess : Page::Kind::slope,
                     .symbol = repeats ? fmt::format("{} {}", note.symbol,
                                                     pages.size() - last + (guess && last > 0 ? 2 : 1))
                                       : note.symbol,
                     .text = note.text,
                     .points = {at},
                     .evaluation = i});
    room = guess ? static_cast<std::size_t>(method.coupled_stages - 1) : 0;
  }

  bool started_over = false;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    Page& page = pages[i];
    const StepPoint& at = page.points.back();
    const bool moved = i > 0 && gap(record, at, pages[i - 1].points.back()) > 0;
    if (page.kind == Page::Kind::guess && moved && gap(record, at, record.start) == 0) started_over = true;
    if (started_over && method.stages.size() > 1) {
      page.text =
          "The step is so long that Newton's method may have gone astray. It has started over, and is "
          "feeling its way to the root that grows out of a shorter step.";
    }
    page.title = (page.kind == Page::Kind::guess ? "Newton's " : "Evaluating ") + page.symbol;
    // Coming back to the same time is an iteration, and what matters is how fast it settles.
    if (i > 0 && pages[i - 1].points.back().t == at.t && (method.implicit || i + 1 >= method.stages.size())) {
      page.readings.push_back(number("moved by", gap(record, at, pages[i - 1].points.back())));
    }
  }
  if (pages.size() > 2 * most_at_either_end) {
    const std::size_t left_out = pages.size() - 2 * most_at_either_end;
    pages.erase(pages.begin() + most_at_either_end, pages.end() - most_at_either_end);
    pages[most_at_either_end].text += fmt::format(" ({} before this one are left out.)", left_out);
  }
  return pages;
}

Page increment_page(const StepRecord& record, const StepPoint& to, Page page) {
  page.kind = Page::Kind::increment;
  page.points = {to};
  page.readings = {{"Δx", to.x - record.start.x}};
  if (record.second_order) page.readings.push_back({"Δv", to.v - record.start.v});
  return page;
}

/// For a method that evaluates f and J once each.
void add_linearized_pages(const StepRecord& record, std::vector<Page>& pages) {
  const StepPoint& start = record.start;
  const double h = record.h;
  pages.push_back(increment_page(record, {start.t + h, start.x + h * start.v, start.v + h * start.a},
                                 {.symbol = "forward",
                                  .title = "The forward increment",
                                  .text = "h f is the step that forward Euler would take."}));

  Page jacobian{
      .title = "The Jacobian",
      .text = "J says how the slope changes as the state does. This is the particle's own part of it."};
  const auto add_rows = [&](const char* by, const ode::Block& block) {
    for (std::size_t r = 0; r < 3; ++r) {
      jacobian.readings.push_back({fmt::format("∂{}{}/∂{}", record.second_order ? 'a' : 'f', "xyz"[r], by),
                                   Vec3(block[3 * r], block[3 * r + 1], block[3 * r + 2])});
    }
  };
  add_rows("x", record.jacobian->by_x);
  if (ode::max_norm(record.jacobian->by_v) > 0) add_rows("v", record.jacobian->by_v);
  pages.push_back(std::move(jacobian));

  if (!record.end) return;
  pages.push_back(increment_page(record, *record.end,
                                 {.symbol = "backward",
                                  .title = "The backward increment",
                                  .text = "Solving (I − hJ) Δ = h f bends the increment to follow the "
                                          "slope that J predicts at its far end."}));
}

Page result_page(const StepRecord& record) {
  if (!record.end) return {.title = "No result", .text = "The step fails: " + record.failure + "."};
  Page page{
      .kind = Page::Kind::result,
      .symbol = "u₁",
      .title = "The step",
      .text =
          "The method lands here. Its distance from the end of the true path is the error of this one step.",
      .points = {*record.end}};
  if (!record.truth.empty()) {
    page.readings.push_back(number(record.second_order ? "position error" : "error",
                                   glm::length(record.end->x - record.truth.back().x)));
    if (record.second_order)
      page.readings.push_back(number("velocity error", glm::length(record.end->v - record.truth.back().v)));
  }
  if (record.error) {
    page.text += fmt::format(" The method's own estimate is {} times the tolerance, so the trial is {}.",
                             base::format_digits(*record.error, 2),
                             *record.error <= 1 ? "accepted" : "rejected, and a shorter one follows");
  }
  return page;
}

Page projection_page(const StepRecord& record, const StepPoint& end, const StepPoint& projected) {
  Page page{
      .kind = Page::Kind::result,
      .symbol = "put back",
      .title = "Back on the constraints",
      .text =
          "The step has left the rods and wires a little. The lane moves x to the nearest place on them, "
          "and takes out of v what would leave them again.",
      .points = {projected},
      .readings = {{"x moved by", projected.x - end.x}, {"v changed by", projected.v - end.v}}};
  if (!record.truth.empty())
    page.readings.push_back(number("error in x", glm::length(projected.x - record.truth.back().x)));
  return page;
}

/// A line goes with the evaluation that it makes or prepares. Those after the last one make the result.
void add_working(std::vector<Page>& pages, const StepRecord& record, const Method& method,
                 const WorksheetOptions& shown) {
  std::vector<WorkedLine> waiting;
  for (WorkedLine& line : work_out(record, method, shown)) {
    const std::optional<std::size_t> evaluation = line.evaluation;
    waiting.push_back(std::move(line));
    if (!evaluation) continue;
    if (const auto page = std::ranges::find(pages, evaluation, &Page::evaluation); page != pages.end())
      page->working = waiting;
    waiting.clear();
  }
  if (waiting.empty() && record.end)
    waiting.push_back({"u₁", {spell(state_at(record, *record.end, shown), 6)}});
  pages.back().working = std::move(waiting);

  for (Page& page : pages) {
    if (!page.evaluation || !page.working.empty()) continue;
    for (const StepPoint& at : page.points) {
      page.working.push_back(
          page.kind == Page::Kind::guess
              ? WorkedLine{page.symbol, {spell(state_at(record, at, shown), 9)}}
              : bare_evaluation(record, at, page.symbol, method.needs_acceleration, shown));
    }
  }
}

/// The series of the derivative with this number, as far as the term in s to the power `order`.
Vec3 series(const StepRecord& record, std::size_t derivative, std::size_t order, double s) {
  Vec3 sum{0};
  for (std::size_t k = order + 1; k-- > 0;)
    sum = record.derivatives[derivative + k] + s / static_cast<double>(k + 1) * sum;
  return sum;
}

}  // namespace

std::vector<Page> method_pages(const StepRecord& record, const Method& method,
                               const WorksheetOptions& shown) {
  std::vector<Page> pages{start_page(record)};
  const bool starting = method.two_step() && !record.remembered;
  Method acting = starting ? *integrators::find_builtin(method.starter) : method;
  if (method.start && record.starts_afresh) {
    acting.stages.insert(acting.stages.begin(), method.start->stages.begin(), method.start->stages.end());
    acting.formula = method.start->formula + "\n" + method.formula;
    pages[0].text += " There is no earlier step to remember, so the method's start runs first.";
  }
  if (starting)
    pages[0].text += " There is no earlier step to remember, so this one is a " + acting.name + " step.";
  if (method.multistep && record.starts_afresh) {
    acting = integrators::starting_step(*method.multistep);
    pages[0].text +=
        " There are too few earlier steps to remember, so this one is a " + acting.name + " step.";
  }
  if (record.remembered) pages.push_back(memory_page(record, method));
  for (Page& page : evaluation_pages(record, acting)) pages.push_back(std::move(page));
  if (record.jacobian && record.evaluations.size() == 1 && record.evaluations[0].of_start)
    add_linearized_pages(record, pages);
  pages.push_back(result_page(record));
  add_working(pages, record, acting, shown);
  if (record.projected) pages.push_back(projection_page(record, *record.end, *record.projected));
  return pages;
}

std::vector<Page> taylor_pages(const StepRecord& record) {
  const std::array<StageNote, 4> terms{
      {{"h x′", "The tangent. Forward Euler stops here."},
       {"h² x″/2", "The acceleration bends it into a parabola. The Taylor step takes x this far."},
       {"h³ x‴/6", "The jerk, which is how fast the acceleration changes. No single evaluation can see it."},
       {"h⁴ x⁗/24", "RK4 matches the series this far, without ever working out a derivative."}}};
  constexpr int pieces = 32;
  std::vector<Page> pages{start_page(record)};
  for (std::size_t order = 1; order <= terms.size() && order < record.derivatives.size(); ++order) {
    const auto& [symbol, text] = terms[order - 1];
    Page page{.kind = Page::Kind::curve, .symbol = "+ " + symbol, .title = "Adding " + symbol, .text = text};
    const std::size_t order_of_v = std::min(order, record.derivatives.size() - 2);
    for (int i = 0; i <= pieces; ++i) {
      const double s = record.h * i / pieces;
      page.points.push_back(
          {record.start.t + s, series(record, 0, order, s), series(record, 1, order_of_v, s)});
    }
    const Vec3 sum = page.points.back().x;
    page.readings = {{"this term", sum - series(record, 0, order - 1, record.h)}, {"x so far", sum}};
    if (!record.truth.empty()) {
      page.readings.push_back({"true x", record.truth.back().x});
      page.readings.push_back(number("still off by", glm::length(sum - record.truth.back().x)));
    }
    pages.push_back(std::move(page));
  }
  return pages;
}

}  // namespace phasebox::analysis
