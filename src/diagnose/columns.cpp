// Names decide where they can. Any other column is the unknown that starts with its first value; where
// several do, it is the one whose true path it follows. A row's elements are first tried side by side.

#include "diagnose/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"

namespace phasebox::diagnose {
namespace {

/// "P_dot (m/s)" gives "pdot", and "p'" gives "pv".
std::string bare(std::string_view name) {
  std::string letters;
  for (const char c : base::lowercase(name.substr(0, std::min(name.find('('), name.find(" ["))))) {
    if (c == '\'') letters += 'v';
    if (base::is_letter(c) || base::is_digit(c) || (static_cast<unsigned char>(c) & 0x80U) != 0) letters += c;
  }
  return letters;
}

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, bare(name)) > 0;
}

bool names_time(const std::string& name) { return is_one_of(name, {"t", "time", "ts", "tn", "ti"}); }
bool names_count(const std::string& name) { return is_one_of(name, {"n", "i", "k", "step", "row", "index"}); }

bool names_something_else(const std::string& name) {
  const auto has = [text = bare(name)](const char* word) { return text.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"energy", "err", "exact", "true", "analytic", "diff"}, has) ||
         is_one_of(name, {"dt", "h", "e"}) || names_count(name);
}

const Unknown* find_unknown(const std::vector<Unknown>& unknowns, const std::string& name) {
  if (const auto same = std::ranges::find(unknowns, name, &Unknown::name); same != unknowns.end())
    return &*same;
  const auto answers = [text = bare(name)](const Unknown& unknown) {
    return bare(unknown.name) == text || std::ranges::count(unknown.aliases, text) > 0;
  };
  return std::ranges::count_if(unknowns, answers) == 1 ? &*std::ranges::find_if(unknowns, answers) : nullptr;
}

bool rises_evenly(const Column& column) {
  const std::size_t last = std::max<std::size_t>(column.size() - 2, 1);  // The last step may be shorter.
  const double rise = (column[last] - column[0]) / static_cast<double>(last);
  for (std::size_t i = 1; i <= last; i += 1 + i / 100) {
    const double off = std::abs(column[i] - column[0] - static_cast<double>(i) * rise);
    if (!(off <= 2 * column.rounding(i) + column.rounding(last) + 1e-4 * std::abs(column[i]))) return false;
  }
  return rise > 0;
}

bool counts(const Column& column) {
  return column.rounding(1) >= 0.5 && column[0] >= 0 && column[0] <= column[1] - column[0] &&
         rises_evenly(column);
}

bool starts_at(const Column& column, double start) {
  return std::abs(column[0] - start) <= column.rounding(0) + 1e-6 * std::abs(start);
}

/// In rows. Columns with no names are not matched in a table that begins later.
constexpr std::size_t latest_start = 1000;

/// Unknowns whose distances from a column are within this factor move alike, as x and vy do on a circle. The
/// first of them is taken.
constexpr double twins = 1.001;

class Matcher {
 public:
  Matcher(const Table& table, const std::shared_ptr<Equations>& equations, const ColumnHints& hints,
          Effort& effort)
      : table_(table),
        equations_(equations),
        hints_(hints),
        effort_(effort),
        unknowns_(unknowns_of(*equations->model())) {}

  std::vector<Reading> readings() {
    Reading named{.names = std::vector<std::string>(table_.columns.size())};
    hints_.names.empty() ? take_header(named) : take_given_names(named);
    std::vector<Reading> all;
    std::optional<std::string> complaint;
    for (const Reading& timed : with_clocks(named)) {
      try {
        if (const Reading ordered = with_rows_in_order(timed); ordered.names != timed.names)
          add_readings(ordered, all);
        add_readings(timed, all);
      } catch (const Unreadable& error) {
        if (!complaint) complaint = error.what();
      }
    }
    if (all.empty()) throw Unreadable(*complaint);
    return all;
  }

 private:
  static void assign(Reading& reading, std::size_t column, const Unknown& unknown) {
    reading.names[column] = unknown.name;
    reading.sources.push_back({column, unknown.entry});
  }

  static bool is_taken(const Reading& reading, std::size_t entry) {
    return std::ranges::count(reading.sources, entry, &Reading::Source::entry) > 0;
  }

  std::vector<std::string> unknown_names() const {
    std::vector<std::string> names;
    names.reserve(unknowns_.size());
    for (const Unknown& unknown : unknowns_) names.push_back(unknown.name);
    return names;
  }

  void take_given_names(Reading& reading) const {
    if (hints_.names.size() > table_.columns.size()) {
      throw Unreadable(fmt::format("{} columns are named, but it has only {}", hints_.names.size(),
                                   table_.columns.size()));
    }
    std::ranges::fill(reading.names, "-");
    for (std::size_t i = 0; i < hints_.names.size(); ++i) {
      const std::string& name = hints_.names[i];
      const Unknown* const unknown = name == "t" || name == "-" ? nullptr : find_unknown(unknowns_, name);
      if (unknown != nullptr ? is_taken(reading, unknown->entry) : names_time(name) && reading.time_column)
        throw Unreadable("two columns are named " + base::in_quotes(name));
      if (unknown != nullptr) {
        assign(reading, i, *unknown);
      } else if (names_time(name)) {
        reading.time_column = i;
      } else if (name != "-") {
        throw Unreadable("the scene has no unknown " + base::in_quotes(name) +
                         base::suggestion(name, unknown_names()));
      }
    }
  }

  void take_header(Reading& reading) const {
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      const std::string& name = table_.columns[i].name;
      const Unknown* const unknown = name.empty() ? nullptr : find_unknown(unknowns_, name);
      // The i of a loop is not the I of an epidemic, nor is the time a temperature T.
      const bool other_case = unknown != nullptr && unknown->name != name &&
                              (names_time(name) || (names_count(name) && counts(table_.columns[i])));
      if (unknown != nullptr && !other_case && !is_taken(reading, unknown->entry)) {
        assign(reading, i, *unknown);
      } else if (names_time(name) && !reading.time_column) {
        reading.time_column = i;
      } else if (names_something_else(name)) {
        reading.names[i] = "-";
      }
    }
  }

  /// The ways to tell the time: by a column, by a count of steps, or by the rows themselves.
  std::vector<Reading> with_clocks(const Reading& named) const {
    std::vector<Reading> timed;
    const auto by_column = [&](Reading reading, std::size_t column) {
      reading.clock = clock_of(table_, table_.columns[column], hints_.start, hints_.step);
      reading.time_column = column;
      reading.names[column] = "t";
      timed.push_back(std::move(reading));
    };
    const auto by_rows = [&](Reading reading, double steps, std::size_t first) {
      reading.clock = {hints_.start, steps * hints_.step, 0, first, table_.rows()};
      timed.push_back(std::move(reading));
    };
    if (named.time_column) {
      by_column(named, *named.time_column);
      return timed;
    }
    const Column& leftmost = table_.columns.front();
    const bool counted = (named.names[0].empty() || named.names[0] == "-") && counts(leftmost);
    Reading rest = named;
    if (counted) rest.names[0] = "-";
    const auto is_time = [&](const Column& column) {
      if (!std::ranges::is_sorted(column.values()) || !std::isfinite(column.values().back())) return false;
      return rises_evenly(column)
                 ? column[0] >= hints_.start
                 : &column == &leftmost && column[0] == hints_.start && column[1] > column[0];
    };
    for (std::size_t i = 0; i < rest.names.size() && timed.empty(); ++i) {
      if (rest.names[i].empty() && is_time(table_.columns[i])) by_column(rest, i);
    }
    if (counted && named.names[0].empty() && leftmost[0] >= hints_.start) by_column(named, 0);
    const double steps = counted ? leftmost[1] - leftmost[0] : 1;
    if (counted || timed.empty() || !timed.front().clock.even()) {
      by_rows(rest, steps, 0);
      by_rows(rest, steps, 1);
    }
    return timed;
  }

  /// How a column compares with an unknown's true path, over the first few rows.
  struct Likeness {
    const Unknown* unknown;
    bool same_start;
    double distance;
    double motion;      ///< The unknown's.
    double own_motion;  ///< The column's.
  };

  std::vector<ode::Vector> true_path(const Clock& clock) const {
    const double steps = clock.even() ? std::clamp(std::round(clock.interval / hints_.step), 1.0, 20.0) : 1;
    const bool small = equations_->model()->layout().size() <= 100;
    const Program program{integrators::find_builtin(small ? "radau5" : "rk4"), equations_,
                          static_cast<std::size_t>(steps)};
    Replay replay(program, clock, effort_);
    std::vector<ode::Vector> path;
    for (std::size_t i = 0; i < std::min<std::size_t>(clock.regular, 6); ++i)
      path.push_back(replay.at(clock.first + i));
    return path;
  }

  /// The free unknowns, the likeliest first.
  std::vector<Likeness> likenesses(const Reading& reading, const Column& column,
                                   const std::vector<ode::Vector>& path) const {
    std::vector<Likeness> all;
    for (const Unknown& unknown : unknowns_) {
      if (is_taken(reading, unknown.entry)) continue;
      const double start = path[0][unknown.entry];
      Likeness likeness{&unknown, starts_at(column, start) && reading.clock.first == 0, 0, 0, 0};
      for (std::size_t i = 0; i < path.size() && std::isfinite(path[i][unknown.entry] + column[i]); ++i) {
        likeness.distance += std::abs(column[i] - path[i][unknown.entry]);
        likeness.motion += std::abs(path[i][unknown.entry] - start);
        likeness.own_motion += std::abs(column[i] - column[0]);
      }
      // A column of errors starts at 0 too, but hardly moves.
      const double slack = static_cast<double>(path.size()) * column.rounding(0);
      if (likeness.motion > 20 * (likeness.own_motion + slack)) likeness.same_start = false;
      if (likeness.motion > 0 || likeness.own_motion == 0) all.push_back(likeness);
    }
    std::ranges::stable_sort(all, {}, [](const Likeness& l) { return std::pair(!l.same_start, l.distance); });
    if (all.size() > 1 && all[1].same_start == all[0].same_start &&
        all[1].distance <= twins * all[0].distance && all[1].unknown < all[0].unknown)
      std::swap(all[0], all[1]);
    return all;
  }

  void match_by_start(Reading& reading, const std::vector<ode::Vector>& path) const {
    for (std::size_t i = 0; i < reading.names.size(); ++i) {
      if (!reading.names[i].empty()) continue;
      const std::vector<Likeness> all = likenesses(reading, table_.columns[i], path);
      if (all.empty() || !all[0].same_start) continue;
      const bool rival = all.size() > 1 && all[1].same_start && all[1].distance < 1.2 * all[0].distance &&
                         all[1].distance > twins * all[0].distance;
      if (rival && all[0].distance > all[0].motion / 2) {
        throw Unreadable(
            fmt::format("column {} starts as both {} and {} do, and follows neither; name the columns", i + 1,
                        all[0].unknown->name, all[1].unknown->name));
      }
      assign(reading, i, *all[0].unknown);
    }
  }

  /// With `only_close`, a column must stay near its unknown.
  void match_by_path(Reading& reading, const std::vector<ode::Vector>& path, bool only_close) const {
    for (std::size_t i = 0; i < reading.names.size(); ++i) {
      if (!reading.names[i].empty()) continue;
      const std::vector<Likeness> all = likenesses(reading, table_.columns[i], path);
      if (all.empty()) continue;
      const double size =
          all[0].motion + static_cast<double>(path.size()) * std::abs(path[0][all[0].unknown->entry]);
      if (!only_close || all[0].distance <= size / 2) assign(reading, i, *all[0].unknown);
    }
  }

  /// How far the columns from `first` on are from a row's elements; infinite unless they start as those do.
  double distance_from_row(const Reading& reading, std::size_t first, const physics::VariableLayout::Run& row,
                           const std::vector<ode::Vector>& path) const {
    double distance = 0;
    for (std::size_t k = 0; k < row.count; ++k) {
      const Column& column = table_.columns[first + k];
      const std::size_t entry = row.index + k;
      if (!reading.names[first + k].empty() || is_taken(reading, entry) ||
          (reading.clock.first == 0 && !starts_at(column, path[0][entry])))
        return HUGE_VAL;
      for (std::size_t i = 0; i < path.size() && std::isfinite(path[i][entry] + column[i]); ++i)
        distance += std::abs(column[i] - path[i][entry]);
    }
    return distance;
  }

  /// Many of a row's elements may start alike, and move alike for a long while. But a program prints them in
  /// order, perhaps between the ends.
  Reading with_rows_in_order(Reading reading) const {
    if (!scene::has_stepped_row(equations_->model()->scene()) || reading.clock.first > latest_start)
      return reading;
    const std::vector<ode::Vector> path = true_path(reading.clock);
    for (const physics::VariableLayout::Run& row : equations_->model()->variables().runs()) {
      std::vector<double> distances;
      for (std::size_t first = 0; row.count > 1 && first + row.count <= reading.names.size(); ++first)
        distances.push_back(distance_from_row(reading, first, row, path));
      const auto nearest = std::ranges::min_element(distances);
      if (nearest == distances.end() || !std::isfinite(*nearest)) continue;
      for (std::size_t k = 0; k < row.count; ++k) {
        assign(reading, static_cast<std::size_t>(nearest - distances.begin()) + k,
               *std::ranges::find(unknowns_, row.index + k, &Unknown::entry));
      }
    }
    return reading;
  }

  /// A column that is like no unknown may be an energy, or may have a wrong start. Both are tried.
  void add_readings(Reading sure, std::vector<Reading>& all) const {
    Reading bold = sure;
    if (std::ranges::count(sure.names, "") > 0) {
      if (sure.clock.first > latest_start)
        throw Unreadable("it begins long after the scene does; name its columns");
      const std::vector<ode::Vector> path = true_path(sure.clock);
      match_by_start(sure, path);
      match_by_path(sure, path, true);
      match_by_path(bold = sure, path, false);
    }
    if (bold.sources.empty()) {
      const std::vector<std::string> names = unknown_names();
      throw Unreadable("no column is one of the scene's unknowns, such as " +
                       base::join(std::span(names).first(std::min<std::size_t>(names.size(), 4))));
    }
    for (Reading* reading : {&sure, &bold}) {
      std::ranges::replace(reading->names, std::string(), std::string("-"));
      const auto is_same = [&](const Reading& other) {
        return other.names == reading->names && other.clock.first == reading->clock.first;
      };
      if (!reading->sources.empty() && std::ranges::none_of(all, is_same)) all.push_back(*reading);
    }
  }

  const Table& table_;
  const std::shared_ptr<Equations>& equations_;
  const ColumnHints& hints_;
  Effort& effort_;
  std::vector<Unknown> unknowns_;
};

std::vector<std::string> names_of_rate(const std::string& name) {
  return {"v" + name, name + "v", "d" + name, "d" + name + "dt", name + "dot"};
}

}  // namespace

std::vector<Unknown> unknowns_of(const physics::Model& model) {
  const scene::Scene& scene = model.scene();
  std::vector<Unknown> unknowns;
  std::vector<std::size_t> moving;
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (!model.fixed(i)) moving.push_back(i);
  }
  for (const std::size_t i : moving) {
    const ode::Node node = model.layout().node(i);
    const std::string owner = scene::particle_name(scene, i);
    for (std::size_t part = 0; part < (node.second_order() ? 6U : 3U); ++part) {
      const std::string axis(1, "xyz"[part % 3]);
      Unknown unknown{fmt::format("{}.{}{}", owner, part < 3 ? "" : "v", axis),
                      part < 3 ? node.index(part) : node.highest(part - 3)};
      for (const std::string& name : part < 3 ? std::vector{axis} : names_of_rate(axis)) {
        unknown.aliases.insert(unknown.aliases.end(), {name + bare(owner), bare(owner) + name});
        if (moving.size() == 1) unknown.aliases.push_back(name);
      }
      unknowns.push_back(std::move(unknown));
    }
  }
  for (const scene::Unknown& variable : scene::unknowns(scene)) {
    const physics::VariableLayout::Place& place = *model.variables().find(variable.slot);
    Unknown& unknown = unknowns.emplace_back(Unknown{variable.name, place.index});
    if (!place.is_velocity) continue;
    unknown.aliases = names_of_rate(bare(scene::split_member(variable.name).owner));
    if (model.layout().second_order.size() == 1)
      unknown.aliases.insert(unknown.aliases.end(), {"v", "velocity"});
  }
  return unknowns;
}

bool Reading::is_finite(const Table& table, std::size_t row) const {
  return std::ranges::all_of(
      sources, [&](const Source& source) { return std::isfinite(table.columns[source.column][row]); });
}

std::vector<Reading> readings_of(const Table& table, const std::shared_ptr<Equations>& equations,
                                 const ColumnHints& hints, Effort& effort) {
  return Matcher(table, equations, hints, effort).readings();
}

}  // namespace phasebox::diagnose
