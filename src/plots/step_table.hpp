#pragma once

// One lane's steps as numbers, to check homework against.

#include <string>
#include <vector>

#include "sim/frame.hpp"

namespace phasebox::plots {

/// It looks into the frame, which must outlive it.
class StepTable {
 public:
  StepTable(const sim::Frame& frame, std::size_t lane, int axis);

  /// n, t, the coordinate, its velocity, its true value, the difference, and the energy if the scene has one.
  const std::vector<std::string>& headings() const { return headings_; }

  /// A row for each recorded step up to the clock.
  std::size_t size() const { return size_; }

  /// What is not known, such as a true value that cannot be trusted, is NaN.
  std::vector<double> row(std::size_t index) const;

  /// With every digit and with tabs between, as a spreadsheet takes it from the clipboard.
  std::string text(bool decimal_commas) const;

 private:
  const sim::Frame& frame_;
  const sim::Trace& trace_;
  int axis_;
  std::size_t size_;
  std::vector<std::string> headings_;
};

}  // namespace phasebox::plots
