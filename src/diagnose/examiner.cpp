#include "diagnose/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/file.hpp"
#include "diagnose/simple_numbers.hpp"
#include "diagnose/table_lane.hpp"
#include "sim/compiled_setup.hpp"
#include "step/methods.hpp"

namespace phasebox::diagnose {
namespace {

/// In evaluations of one unknown: several seconds.
constexpr double most_work = 2e9;

/// Of one replay, likewise. A scene with four unknowns is followed for some 20,000 steps.
constexpr double most_steps_by_size = 3e5;

constexpr std::size_t most_unknowns = 6000;

Verdict::Method summary_of(const integrators::Method& method) {
  return {method.id, method.name, method.order};
}

double step_of(const Program& program, const Clock& clock) {
  return clock.interval / static_cast<double>(program.stride) * program.pace;
}

}  // namespace

/// One reading of a table, and what comes of it.
struct Examiner::Case {
  Reading reading;
  Verdict verdict{};
  std::unique_ptr<Evidence> evidence{};
  std::unique_ptr<Search> search{};  ///< Null if there is too little to go by.
  std::optional<Program> standard{};
  std::optional<Program> author{};  ///< It gives the numbers.
  std::size_t finite_rows = 0;
  std::optional<Mistake> turned_by{};
};

Examiner::Examiner(const sim::Setup& setup, Request request)
    : setup_(setup),
      request_(std::move(request)),
      equations_(std::make_shared<Equations>(sim::scene_of(setup))),
      model_suspects_(setup),
      true_path_(equations_) {
  const scene::Scene& scene = equations_->model()->scene();
  for (integrators::Method& method : step::methods_for(scene)) {
    if (!step::why_unsuited(scene, method)) methods_.push_back(std::move(method));
  }
  if (request_.expect.empty()) return;
  expected_ = &*std::ranges::find(methods_, step::resolve_method(scene, request_.expect).id,
                                  &integrators::Method::id);
}

double Examiner::likely_step() const {
  return request_.dt.value_or(equations_->model()->scene().simulation.dt);
}

std::vector<std::size_t> Examiner::strides_for(const Clock& clock) const {
  const double steps = clock.interval / likely_step();
  const bool whole = steps > 1.5 && steps < 1e6 && std::abs(steps - std::round(steps)) < 1e-6 * steps;
  if (!clock.even() || !whole) return {1};
  const auto stride = static_cast<std::size_t>(std::round(steps));
  return request_.dt ? std::vector<std::size_t>{stride, 1} : std::vector<std::size_t>{1, stride};
}

void Examiner::open(Case& trial, const Table& table, Effort& effort) const {
  const Clock& clock = trial.reading.clock;
  const std::vector<std::size_t> strides = strides_for(clock);
  Verdict& verdict = trial.verdict;
  verdict.outcome = Verdict::Outcome::unknown;
  verdict.rows = table.rows();
  verdict.stride = strides.front();
  verdict.dt = clock.interval / static_cast<double>(verdict.stride);
  verdict.even = clock.even();
  verdict.columns = trial.reading.names;
  for (const auto& source : trial.reading.sources)
    verdict.digits = std::max(verdict.digits, table.columns[source.column].digits());

  const std::size_t longest = std::ranges::max(strides);
  const auto size = static_cast<double>(equations_->model()->layout().size());
  const std::size_t affordable =
      std::max<std::size_t>(static_cast<std::size_t>(most_steps_by_size / (size + 10)) / longest, 10);
  const std::size_t last = clock.first + clock.regular - 1;
  const std::size_t calm = true_path_.last_calm_row(clock, std::min(last, affordable), longest, effort);
  trial.evidence = std::make_unique<Evidence>(table, trial.reading, calm, effort);
  verdict.compared = trial.evidence->rows();
  using enum Verdict::Limit;
  verdict.limit = clock.first + verdict.compared <= calm ? blow_up
                  : calm < std::min(last, affordable)    ? event
                  : calm < last                          ? length
                  : clock.regular < table.rows()         ? short_step
                                                         : none;
  if (verdict.compared < 2) return;
  trial.search = std::make_unique<Search>(*trial.evidence,
                                          Candidates{methods_, expected_, equations_, strides,
                                                     request_.dt && trial.reading.time_column.has_value()});
}

void Examiner::note_standard(Case& trial, Program standard) const {
  if (expected_ != nullptr && standard.method->id != expected_->id)
    standard = trial.search->right(*expected_, standard.stride);
  trial.verdict.standard = summary_of(*standard.method);
  trial.verdict.stride = standard.stride;
  trial.verdict.dt = step_of(standard, trial.reading.clock);
  const double precision = trial.verdict.single ? single_rounding : trial.search->precision();
  trial.verdict.first_bad_row = trial.evidence->compare(standard, precision).first_bad_row;
  trial.standard = std::move(standard);
}

void Examiner::note_match(Case& trial, const Match& match) const {
  Verdict& verdict = trial.verdict;
  verdict.outcome = Verdict::Outcome::matches;
  verdict.single = match.single && match.programs.front().pace == 1;
  if (match.rows < verdict.compared) verdict.limit = Verdict::Limit::chaos;
  verdict.compared = match.rows;
  const Program* standard = &match.programs.front();
  for (const Program& program : match.programs) {
    verdict.methods.push_back(summary_of(*program.method));
    if (expected_ != nullptr && program.method->id == expected_->id) standard = &program;
  }
  trial.author = *standard;
  note_standard(trial, *standard);
  if (request_.dt && verdict.even && std::abs(*verdict.dt - *request_.dt) > 1e-5 * *request_.dt) {
    const std::string used = spell_number(*verdict.dt);
    const std::string asked = spell_number(*request_.dt);
    verdict.outcome = Verdict::Outcome::mistake;
    verdict.mistakes = {{Mistake::Kind::step, "The step is " + used + ", not " + asked + ".", "h", verdict.dt,
                         yours_and_right("h = " + used, "h = " + asked)}};
    verdict.first_bad_row = std::max<std::size_t>(trial.reading.clock.first, 1);
    return;
  }
  if (expected_ == nullptr) return;
  verdict.passed = standard->method->id == expected_->id;
  if (!*verdict.passed) trial.turned_by = trial.search->habit_of_expected(standard->stride);
  if (!*verdict.passed && !verdict.first_bad_row)
    verdict.first_bad_row = trial.evidence->compare(*trial.standard, double_rounding).first_bad_row;
}

void Examiner::note_explanations(Case& trial, const std::vector<Explanation>& explanations, Effort& effort) {
  Verdict& verdict = trial.verdict;
  const Explanation& first = explanations.front();
  const Program& program = first.programs.front();
  const auto is_alike = [&](const Explanation& other) { return other.mistake.kind == first.mistake.kind; };
  const auto same_method = [&](const Explanation& other) {
    return other.programs.front().method == program.method;
  };
  const bool certain = verdict.possible.empty() && std::ranges::all_of(explanations, is_alike) &&
                       std::ranges::all_of(explanations, same_method);
  for (const Explanation& explanation : explanations) {
    Mistake& mistake = (certain ? verdict.mistakes : verdict.possible).emplace_back(explanation.mistake);
    if (!certain) mistake.text = explanation.programs.front().method->name + ": " + mistake.text;
  }
  note_standard(trial, trial.search->right(*program.method, program.stride));
  trial.author = program;
  if (!certain) return;
  verdict.outcome = Verdict::Outcome::mistake;
  if (first.rows < verdict.compared) verdict.limit = Verdict::Limit::chaos;
  verdict.compared = first.rows;
  for (const Program& like : first.programs) verdict.methods.push_back(summary_of(*like.method));
  verdict.order = true_path_.order_of(program, *trial.evidence, effort);
}

/// Brings the case that decides to the front. A right program under any reading comes before any accusation.
void Examiner::judge(std::vector<Case>& cases, Effort& effort) {
  const auto decide = [&](Case& trial) -> Case& {
    std::swap(trial, cases.front());
    return cases.front();
  };
  for (Case& trial : cases) {
    if (const auto match = trial.search ? trial.search->match() : std::nullopt)
      return note_match(decide(trial), *match);
  }
  for (Case& trial : cases) {
    if (!trial.search) continue;
    const std::optional<Match> loose =
        trial.evidence->may_be_single() ? std::nullopt : trial.search->loose_match();
    const std::vector<Explanation> explanations = trial.search->explain(model_suspects_, loose.has_value());
    // A guessed step and single precision together can imitate a slip. Where both fit, neither is said.
    const std::optional<Match> guess = trial.evidence->may_be_single()
                                           ? trial.search->match_at_other_strides(single_rounding)
                                           : std::nullopt;
    if (guess && explanations.empty()) return note_match(decide(trial), *guess);
    if (guess) {
      const Program& program = guess->programs.front();
      trial.verdict.possible.push_back(
          {Mistake::Kind::step,
           fmt::format("None: it is {}, with {} steps to a row.", program.method->name, program.stride)});
    }
    if (!explanations.empty()) return note_explanations(decide(trial), explanations, effort);
    if (loose) return note_match(decide(trial), *loose);
  }
  Case& trial = cases.front();
  if (!trial.search) return;
  note_standard(trial, trial.search->nearest());
  trial.verdict.order = true_path_.order_like(*trial.evidence, trial.verdict.stride, effort);
}

void Examiner::note_errors(Case& trial, const Table& table, const analysis::Progress& progress) {
  const Reading& reading = trial.reading;
  std::size_t rows = 0;
  while (rows < table.rows() && reading.is_finite(table, rows)) ++rows;
  trial.finite_rows = rows;
  if (rows == 0) return;
  const std::size_t row = reading.clock.first + rows - 1;
  Verdict& verdict = trial.verdict;
  const double pace = trial.standard ? trial.standard->pace : 1;
  verdict.last_time = rows > reading.clock.regular
                          ? table.columns[*reading.time_column][rows - 1]
                          : reading.clock.start + (reading.clock.time(row) - reading.clock.start) * pace;
  ode::Vector u = equations_->model()->start();
  std::vector<std::size_t> entries;
  for (const auto& source : reading.sources)
    u[entries.emplace_back(source.entry)] = table.columns[source.column][rows - 1];
  verdict.error = true_path_.error(u, entries, verdict.last_time, rows, progress);
  verdict.is_true_path =
      verdict.error && std::ranges::any_of(reading.sources, [&](const Reading::Source& source) {
        return *verdict.error <= table.columns[source.column].rounding(rows - 1) &&
               table.columns[source.column].digits() > 1;
      });
  if (!verdict.first_bad_row || rows > trial.evidence->rows()) return;
  Effort effort(std::numeric_limits<double>::infinity(), progress);
  verdict.standard_error = true_path_.error(Replay(*trial.standard, reading.clock, effort).at(row), entries,
                                            verdict.last_time, rows, progress);
}

void Examiner::note_show(Case& trial, const Table& table, const analysis::Progress& progress) const {
  Verdict& verdict = trial.verdict;
  verdict.column_choices = column_choices();
  if (trial.finite_rows == 0) return;
  Effort effort(std::numeric_limits<double>::infinity(), progress);
  const bool knows_all = trial.author && trial.author->stagger == 0 && verdict.compared == trial.finite_rows;
  verdict.track = track_of(table, trial.reading, trial.finite_rows, *equations_->model(),
                           knows_all ? &*trial.author : nullptr, effort);
  // Measured data is not wrong for being no method's.
  if (!verdict.first_bad_row || !(trial.author || expected_ != nullptr)) return;
  const std::size_t row = *verdict.first_bad_row;
  verdict.excerpt = excerpt_of(*trial.evidence, trial.reading, *trial.standard, row, effort);
  verdict.track->flag = {trial.reading.clock.time(row), "first wrong in row " + std::to_string(row)};
}

std::vector<std::string> Examiner::column_choices() const {
  std::vector<std::string> choices{"-", "t"};
  for (const Unknown& unknown : unknowns_of(*equations_->model())) choices.push_back(unknown.name);
  return choices;
}

/// Otherwise a mystery lane's own rows, saved and checked, would name it.
void Examiner::hide_mysteries(Verdict& verdict) const {
  const auto is_secret = [&](const Verdict::Method& method) {
    return std::ranges::any_of(setup_.lanes, [&](const scene::Lane& lane) {
      const bool same_step = !verdict.even || std::abs(lane.dt - *verdict.dt) <= 1e-6 * lane.dt;
      return lane.mystery && same_step && integrators::same_id(lane.method, method.id);
    });
  };
  const bool is_nearest = expected_ == nullptr && verdict.standard && is_secret(*verdict.standard);
  if (!is_nearest && std::ranges::none_of(verdict.methods, is_secret)) return;
  const Verdict::Method mystery{"mystery", "The mystery lane's method"};
  if (!verdict.methods.empty()) verdict.methods = {mystery};
  if (expected_ == nullptr) verdict.standard = mystery;
  verdict.order.reset();
  verdict.possible.clear();
  for (Mistake& mistake : verdict.mistakes) {
    using enum Mistake::Kind;
    if (mistake.kind != parameter && mistake.kind != start && mistake.kind != step && mistake.kind != rows)
      mistake = {mistake.kind, "One of its lines is wrong."};
  }
}

Verdict Examiner::examine(const Table& table, const analysis::Progress& progress) {
  Effort effort(most_work, progress);
  std::vector<Case> cases;
  try {
    if (equations_->model()->layout().size() == 0)
      throw Unreadable("nothing moves in this scene; first open the one that your program solves");
    if (equations_->model()->layout().size() > most_unknowns)
      throw Unreadable("the scene is too large to check; the limit is 1,000 particles");
    const ColumnHints hints{request_.columns, equations_->model()->scene().start, likely_step()};
    for (Reading& reading : readings_of(table, equations_, hints, effort))
      cases.push_back({std::move(reading)});
    for (Case& trial : cases) open(trial, table, effort);
    judge(cases, effort);
  } catch (const Unreadable& error) {
    return unreadable(error.what(), table);
  } catch (const Effort::Spent&) {
    if (cases.empty() || !cases.front().evidence)
      return unreadable("its first rows lie too far from the scene's start", table);
    cases.front().verdict.gave_up = true;
  }
  Case& trial = cases.front();
  note_errors(trial, table, progress);
  if (request_.for_show) note_show(trial, table, progress);
  if (expected_ != nullptr && !trial.verdict.passed) trial.verdict.passed = false;
  hide_mysteries(trial.verdict);
  put_in_words(trial.verdict, trial.turned_by);
  return std::move(trial.verdict);
}

Verdict Examiner::examine(std::string_view bytes, const analysis::Progress& progress) {
  try {
    return examine(read_table(bytes), progress);
  } catch (const Unreadable& error) {
    return unreadable(error.what());
  }
}

Verdict Examiner::examine_file(const std::string& path, const analysis::Progress& progress) {
  try {
    return examine(base::read_file(path, most_table_bytes), progress);
  } catch (const base::FileError& error) {
    return unreadable(error.reason());
  }
}

Verdict Examiner::unreadable(std::string why, const Table& table) const {
  Verdict verdict;
  verdict.rows = table.rows();
  verdict.columns.assign(table.columns.size(), "-");
  if (request_.for_show && equations_->model()->layout().size() <= most_unknowns)
    verdict.column_choices = column_choices();
  verdict.message = std::move(why);
  if (expected_ != nullptr) verdict.passed = false;
  put_in_words(verdict);
  return verdict;
}

}  // namespace phasebox::diagnose
