#pragma once

// Which column is the time, and which unknown each of the others is.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diagnose/clock.hpp"
#include "diagnose/replay.hpp"
#include "diagnose/table.hpp"

namespace phasebox::diagnose {

/// A number in the state that moves.
struct Unknown {
  std::string name;  ///< "p", "p.v" or "bob.vx".
  std::size_t entry = 0;
  std::vector<std::string> aliases{};  ///< What else a header may call it, in lower case and with no marks.
};

std::vector<Unknown> unknowns_of(const physics::Model& model);

/// One way to understand a table.
struct Reading {
  struct Source {
    std::size_t column;
    std::size_t entry;  ///< In the state.
  };

  Clock clock;
  std::optional<std::size_t> time_column;
  std::vector<Source> sources;
  std::vector<std::string> names;  ///< Of each column: "t", an unknown's, or "-".

  bool is_finite(const Table& table, std::size_t row) const;
};

struct ColumnHints {
  std::span<const std::string> names;  ///< As the user gave them; empty to find them.
  double start = 0;                    ///< The scene's first time.
  double step = 0;                     ///< The likeliest.
};

/// The likeliest first. There are several where, say, a column of whole numbers may count steps or seconds.
/// Throws Unreadable.
std::vector<Reading> readings_of(const Table& table, const std::shared_ptr<Equations>& equations,
                                 const ColumnHints& hints, Effort& effort);

}  // namespace phasebox::diagnose
