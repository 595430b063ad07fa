#pragma once

// What is said of one table. It is plain data, so another thread can show it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/mistake.hpp"
#include "scene/track.hpp"

namespace phasebox::diagnose {

struct Verdict {
  enum class Outcome { matches, mistake, unknown, unreadable };

  struct Method {
    std::string id;
    std::string name;
    int order = 0;
  };

  /// Why not every row was compared.
  enum class Limit { none, chaos, event, length, blow_up, short_step };

  Outcome outcome = Outcome::unreadable;

  // How it was read.
  std::size_t rows = 0;
  std::optional<double> dt;
  std::size_t stride = 1;  ///< Steps from row to row.
  bool even = true;        ///< If not, `dt` is the mean.
  int digits = 0;
  std::vector<std::string> columns;
  double last_time = 0;  ///< Of the last row that is finite.

  std::vector<Method> methods;
  std::vector<Mistake> mistakes;  ///< Any one of them explains the table.
  std::vector<Mistake> possible;  ///< With `unknown`: each would explain it, and they are of different kinds.
  std::optional<Method> standard;  ///< The expected method, or else the nearest.
  std::optional<std::size_t> first_bad_row;
  std::optional<bool> passed;
  std::size_t compared = 0;  ///< Rows.
  Limit limit = Limit::none;
  bool single = false;        ///< It matches only to single precision.
  bool is_true_path = false;  ///< To its digits, in its last row.
  bool gave_up = false;

  std::optional<double> error;           ///< At `last_time`.
  std::optional<double> standard_error;  ///< Of the right program, at the same step.
  std::optional<int> order;  ///< With a mistake, as measured. If unknown, that of methods with a like error.

  // Only for showing it.
  struct Excerpt {
    struct Row {
      std::size_t row;
      double t, yours, right;
    };

    std::string column;
    std::vector<Row> rows;
  };
  Excerpt excerpt;
  std::optional<scene::Track> track;
  std::vector<std::string> column_choices;

  // In words.
  std::string headline;
  std::string message;
  std::string cost;
  bool in_doubt = false;  ///< Between methods or slips that the scene `probe` would tell apart.
};

std::string_view word_for(Verdict::Outcome outcome);

/// Fills in the words from the rest. `turned_by` is a slip by which the expected method becomes the one
/// matched.
void put_in_words(Verdict& verdict, const std::optional<Mistake>& turned_by = {});

/// All of it, for a terminal or the clipboard.
std::string as_text(const Verdict& verdict, std::string_view file);

}  // namespace phasebox::diagnose
