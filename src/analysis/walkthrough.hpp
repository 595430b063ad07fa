#pragma once

// A recorded step, told one page at a time: the start, each of the method's stages, the result.

#include "analysis/worksheet.hpp"

namespace phasebox::analysis {

struct Reading {
  std::string name;
  std::optional<Vec3> vector;
  double number = 0;  ///< If it is not a vector.
};

struct Page {
  enum class Kind {
    start,
    slope,      ///< The method evaluated f at each of the points.
    guess,      ///< The same, at an iterate of Newton's method.
    increment,  ///< A jump from the start to the one point.
    curve,      ///< The points are a path.
    result
  };

  Kind kind = Kind::start;
  std::string symbol;  ///< Beside it in the picture.
  std::string title;
  std::string text;
  std::vector<StepPoint> points;
  std::vector<Reading> readings;
  std::optional<std::size_t> evaluation;  ///< The recorded one that it tells of.
  std::vector<WorkedLine> working;        ///< The lines of the formula that belong to it.
};

/// The start, each evaluation that the method made, and the result.
std::vector<Page> method_pages(const StepRecord& record, const integrators::Method& method,
                               const WorksheetOptions& shown = {});

/// The start, and the Taylor series of the true solution with one more term each time.
std::vector<Page> taylor_pages(const StepRecord& record);

}  // namespace phasebox::analysis
