#pragma once

// Names the method that wrote a table, or the one mistake in it. docs/check-my-program.md says how.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/search.hpp"
#include "diagnose/true_path.hpp"
#include "diagnose/verdict.hpp"

namespace phasebox::diagnose {

struct Request {
  std::string expect{};  ///< A method's id, or empty.
  std::optional<double> dt{};
  std::vector<std::string> columns{};  ///< "t", an unknown or "-" for each; empty to find them.
  bool for_show = false;               ///< Fill in the verdict's track and excerpt too.

  bool operator==(const Request&) const = default;
};

/// Judges tables of one scene, on one thread.
class Examiner {
 public:
  /// Throws std::invalid_argument if the expected method cannot run the scene.
  Examiner(const sim::Setup& setup, Request request);

  /// Throws only analysis::Cancelled.
  Verdict examine(std::string_view bytes, const analysis::Progress& progress = {});
  Verdict examine_file(const std::string& path, const analysis::Progress& progress = {});
  Verdict examine(const Table& table, const analysis::Progress& progress = {});

 private:
  struct Case;

  double likely_step() const;
  std::vector<std::size_t> strides_for(const Clock& clock) const;
  void open(Case& trial, const Table& table, Effort& effort) const;
  void judge(std::vector<Case>& cases, Effort& effort);
  void note_match(Case& trial, const Match& match) const;
  void note_explanations(Case& trial, const std::vector<Explanation>& explanations, Effort& effort);
  void note_standard(Case& trial, Program standard) const;
  void note_errors(Case& trial, const Table& table, const analysis::Progress& progress);
  void note_show(Case& trial, const Table& table, const analysis::Progress& progress) const;
  Verdict unreadable(std::string why, const Table& table = {}) const;
  std::vector<std::string> column_choices() const;
  void hide_mysteries(Verdict& verdict) const;

  sim::Setup setup_;
  Request request_;
  std::shared_ptr<Equations> equations_;
  std::vector<integrators::Method> methods_;
  const integrators::Method* expected_ = nullptr;
  ModelSuspects model_suspects_;
  TruePath true_path_;
};

}  // namespace phasebox::diagnose
