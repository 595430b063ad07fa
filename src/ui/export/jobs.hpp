#pragma once

// Exports that take a while. Each does a little in every frame, so that the window can show progress and
// offer to cancel. Destroying a job cancels it, and leaves no file.

#include <memory>
#include <string>

#include "output/film.hpp"
#include "ui/export/spreadsheet.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

class ExportJob {
 public:
  virtual ~ExportJob() = default;

  /// True once the file is written. Throws if it cannot be.
  virtual bool work() = 0;
  virtual double share_done() const = 0;
};

/// These two replay the timeline, with its slider moves and grabs, and then put the clock back.
std::unique_ptr<ExportJob> export_film(Run& run, Viewer& viewer, const std::string& path,
                                       const std::string& title, const output::FilmOptions& options);
std::unique_ptr<ExportJob> export_trajectories(Run& run, const SpreadsheetPath& path);

std::unique_ptr<ExportJob> export_errors(Run& run, Viewer& viewer, const SpreadsheetPath& path);
std::unique_ptr<ExportJob> export_convergence(Run& run, const SpreadsheetPath& path, double until);

}  // namespace phasebox::ui
