#include "diagnose/table_lane.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace phasebox::diagnose {
namespace {

/// The slope at row i of the parabola through it and its two nearest rows.
double slope_at(const std::vector<double>& t, const Column& x, std::size_t i) {
  if (t.size() < 3) return t.size() < 2 ? 0 : (x[1] - x[0]) / (t[1] - t[0]);
  const std::size_t m = std::clamp<std::size_t>(i, 1, t.size() - 2);
  const double before = (x[m] - x[m - 1]) / (t[m] - t[m - 1]);
  const double after = (x[m + 1] - x[m]) / (t[m + 1] - t[m]);
  return before + (after - before) / (t[m + 1] - t[m - 1]) * (2 * t[i] - t[m - 1] - t[m]);
}

}  // namespace

scene::Track track_of(const Table& table, const Reading& reading, std::size_t rows,
                      const physics::Model& model, const Program* author, Effort& effort) {
  const Clock& clock = reading.clock;
  scene::Track track;
  track.state_size = model.layout().size();
  track.step = clock.interval;
  track.blows_up = rows < table.rows();
  for (std::size_t i = 0; i < rows; ++i) {
    track.times.push_back(i < clock.regular ? clock.time(clock.first + i)
                                            : table.columns[*reading.time_column][i]);
    if (i > 0 && !clock.even()) track.step = std::max(track.step, track.times[i] - track.times[i - 1]);
  }

  for (const auto& source : reading.sources) track.entries.push_back(source.entry);
  const auto is_printed = [&](std::size_t entry) {
    return std::ranges::count(reading.sources, entry, &Reading::Source::entry) > 0;
  };
  const std::size_t half = model.layout().second_order.size();
  std::vector<const Column*> differenced;
  for (const auto& [column, entry] : reading.sources) {
    if (author != nullptr || entry >= half || is_printed(entry + half)) continue;
    track.entries.push_back(entry + half);
    differenced.push_back(&table.columns[column]);
  }
  for (std::size_t entry = 0; author != nullptr && entry < track.state_size; ++entry) {
    if (!is_printed(entry)) track.entries.push_back(entry);
  }

  std::optional<Replay> replay;
  if (author != nullptr) replay.emplace(*author, clock, effort);
  track.values.reserve(rows * track.entries.size());
  for (std::size_t i = 0; i < rows; ++i) {
    for (const auto& source : reading.sources) track.values.push_back(table.columns[source.column][i]);
    for (const Column* position : differenced) track.values.push_back(slope_at(track.times, *position, i));
    for (std::size_t j = reading.sources.size(); replay && j < track.entries.size(); ++j)
      track.values.push_back(replay->at(clock.first + i)[track.entries[j]]);
  }
  return track;
}

Verdict::Excerpt excerpt_of(const Evidence& evidence, const Reading& reading, const Program& standard,
                            std::size_t first_bad_row, Effort& effort) {
  const Clock& clock = evidence.clock();
  const std::size_t bad = std::min(first_bad_row - std::min(first_bad_row, clock.first), evidence.rows() - 1);
  const ode::Vector there = Replay(standard, clock, effort).at(clock.first + bad);
  const auto misfit = [&](std::size_t j) {
    return std::abs(evidence.value(bad, j) - there[evidence.entries()[j]]) / evidence.rounding(bad, j);
  };
  std::size_t worst = 0;
  for (std::size_t j = 1; j < evidence.entries().size(); ++j) worst = misfit(j) > misfit(worst) ? j : worst;

  Verdict::Excerpt excerpt{reading.names[reading.sources[worst].column], {}};
  Replay replay(standard, clock, effort);
  for (std::size_t i = bad - std::min<std::size_t>(bad, 1); i < std::min(bad + 3, evidence.rows()); ++i) {
    const std::size_t row = clock.first + i;
    excerpt.rows.push_back(
        {row, clock.time(row), evidence.value(i, worst), replay.at(row)[evidence.entries()[worst]]});
  }
  return excerpt;
}

scene::Lane lane_of(const Verdict& verdict, const std::string& path,
                    const std::vector<std::string>& columns) {
  const auto track = std::make_shared<scene::Track>(*verdict.track);
  track->path = path;
  track->columns = columns;
  track->summary = base::format_count(verdict.rows) + " rows";
  scene::Lane lane;
  lane.label = path.empty() ? "Pasted table" : base::printable(base::to_utf8(base::to_path(path).filename()));
  lane.dt = track->step;

  lane.track = track;
  return lane;
}

}  // namespace phasebox::diagnose
