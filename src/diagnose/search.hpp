#pragma once

// Looking for the program that wrote a table: first among the right ones, then among those with one slip.

#include <optional>
#include <span>
#include <vector>

#include "diagnose/model_suspects.hpp"

namespace phasebox::diagnose {

/// Right programs that give the table's numbers.
struct Match {
  std::vector<Program> programs;
  std::size_t rows = 0;  ///< That were compared.
  bool single = false;   ///< They agree only to single precision.
};

struct Explanation {
  Mistake mistake;
  std::vector<Program> programs;  ///< With the mistake made: one for each method that then agrees.
  std::size_t rows = 0;
};

struct Candidates {
  std::span<const integrators::Method> methods;   ///< All that can run the scene.
  const integrators::Method* expected = nullptr;  ///< One of them.
  std::shared_ptr<Equations> equations;
  std::vector<std::size_t> strides;  ///< The likely ones.
  bool step_is_given = false;        ///< If not, other strides are tried too.
};

class Search {
 public:
  /// The evidence must outlive it.
  Search(const Evidence& evidence, Candidates candidates)
      : evidence_(evidence), candidates_(std::move(candidates)) {}

  std::optional<Match> match() const;

  /// Agreement to single precision, though the table has more digits: a constant was a float, say, or an
  /// iteration stopped early.
  std::optional<Match> loose_match() const { return match_at(candidates_.strides, single_rounding); }

  /// If the step is not given, the program may print only every k-th.
  /// `only` is the one method to try, at a few strides.
  std::optional<Match> match_at_other_strides(double precision,
                                              const integrators::Method* only = nullptr) const;

  /// The simplest explanations. Several are equally good, and the table cannot tell them apart.
  std::vector<Explanation> explain(ModelSuspects& model, bool only_simple) const;

  /// The right program that follows the table furthest.
  Program nearest() const;

  /// A slip of the expected method that would turn it into the one that matches.
  std::optional<Mistake> habit_of_expected(std::size_t stride) const;

  double precision() const { return evidence_.may_be_single() ? single_rounding : double_rounding; }
  Program right(const integrators::Method& method, std::size_t stride) const {
    return {&method, candidates_.equations, stride};
  }

 private:
  struct Finding;

  std::optional<Match> match_at(std::span<const std::size_t> strides, double precision) const;
  std::optional<Match> match_among(std::vector<Program> programs, double precision) const;
  std::vector<std::vector<Program>> right_programs(std::size_t stride) const;

  std::optional<Match> match_within_times() const;
  void try_suspects(const Program& program, ModelSuspects& model, std::vector<Finding>& findings) const;
  bool stands_out() const;

  const Evidence& evidence_;
  Candidates candidates_;
};

}  // namespace phasebox::diagnose
