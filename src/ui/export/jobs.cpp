#include "ui/export/jobs.hpp"

#include <future>

#include "analysis/tables.hpp"
#include "base/file.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/runner.hpp"
#include "sim/trajectory.hpp"
#include "ui/export/drawing.hpp"
#include "ui/lab/worker.hpp"

namespace phasebox::ui {
namespace {

using namespace std::chrono_literals;

/// Stops the run and winds it back to its start, for as long as it lives.
class Rewound {
 public:
  explicit Rewound(Run& run) : run_(run), clock_(run.frame().clock) {
    run.play(false);
    run.runner().seek(run.frame().start());
  }
  Rewound(const Rewound&) = delete;
  Rewound& operator=(const Rewound&) = delete;
  ~Rewound() { run_.runner().seek(clock_); }

  sim::Runner& runner() const { return run_.runner(); }
  double old_clock() const { return clock_; }

 private:
  Run& run_;
  double clock_;
};

class FilmJob final : public ExportJob {
 public:
  FilmJob(Run& run, scene::View view, const std::string& path, std::string title,
          const output::FilmOptions& options)
      : file_(path),
        film_(options),
        options_(options),
        view_(std::move(view)),
        title_(std::move(title)),
        rewound_(run) {
    rewound_.runner().advance_to(film_.next_time());
  }

  bool work() override {
    sim::Runner& runner = rewound_.runner();
    // Drawing the window in between costs more than a frame of the film does.
    for (const auto deadline = std::chrono::steady_clock::now() + 50ms;
         std::chrono::steady_clock::now() < deadline;) {
      if (!runner.wait_for(5ms)) continue;
      film_.add(exported_picture(*runner.frame(), view_, title_, options_.width, options_.height));
      if (film_.finished()) {
        file_.write(film_.finish());
        file_.commit();
        return true;
      }
      runner.advance_to(film_.next_time());
    }
    return false;
  }

  double share_done() const override { return film_.share_done(); }

 private:
  base::AtomicFile file_;
  output::Film film_;
  output::FilmOptions options_;
  scene::View view_;
  std::string title_;
  Rewound rewound_;
};

class TrajectoryJob final : public ExportJob {
 public:
  TrajectoryJob(Run& run, const SpreadsheetPath& path) : file_(path), rewound_(run) { ask_for_rows({}); }

  bool work() override {
    if (answer_.wait_for(5ms) != std::future_status::ready) return false;
    sim::TrajectoryRows rows = answer_.get();
    file_.write(std::exchange(rows.text, {}));
    if (rows.last) {
      file_.commit();
      return true;
    }
    ask_for_rows(rows);
    return false;
  }

  double share_done() const override {
    return share_of_way(*rewound_.runner().frame(), rewound_.old_clock());
  }

 private:
  void ask_for_rows(const sim::TrajectoryRows& so_far) {
    answer_ = rewound_.runner().next_rows(so_far, rewound_.old_clock(), sim::label_at);
  }

  SpreadsheetFile file_;
  Rewound rewound_;
  std::future<sim::TrajectoryRows> answer_;
};

/// The reference is switched on for as long as it takes to catch up with the clock.
class ErrorJob final : public ExportJob {
 public:
  ErrorJob(Run& run, Viewer& viewer, const SpreadsheetPath& path)
      : run_(run),
        viewer_(viewer),
        file_(path),
        clock_(run.frame().clock),
        was_shown_(std::exchange(viewer.view.reference, true)) {}
  ErrorJob(const ErrorJob&) = delete;
  ErrorJob& operator=(const ErrorJob&) = delete;
  ~ErrorJob() override { viewer_.view.reference = was_shown_; }

  bool work() override {
    const sim::Frame& frame = run_.frame();
    if (!frame.reference || frame.clock < clock_) return false;
    file_.write(run_csv(frame, analysis::RunTable::error));
    file_.commit();
    return true;
  }

  double share_done() const override { return share_of_way(run_.frame(), clock_); }

 private:
  Run& run_;
  Viewer& viewer_;
  SpreadsheetFile file_;
  double clock_;
  bool was_shown_;
};

class ConvergenceJob final : public ExportJob {
 public:
  ConvergenceJob(Run& run, const SpreadsheetPath& path, double until) : file_(path), worker_(run.wake) {
    worker_.start([this, frame = run.shared_frame(), until](const analysis::Progress& progress) {
      const std::string csv = convergence_csv(analysis::study_convergence(
          sim::CompiledSetup(frame->setup).models, frame->setup.lanes, {until}, progress));
      return [this, csv] { csv_ = csv; };
    });
  }

  bool work() override {
    worker_.collect();
    if (worker_.busy()) return false;
    if (csv_.empty()) throw std::runtime_error(worker_.failure());
    file_.write(csv_);
    file_.commit();
    return true;
  }

  double share_done() const override { return worker_.share_done(); }

 private:
  SpreadsheetFile file_;
  std::string csv_;
  Worker worker_;
};

}  // namespace

std::unique_ptr<ExportJob> export_film(Run& run, Viewer& viewer, const std::string& path,
                                       const std::string& title, const output::FilmOptions& options) {
  return std::make_unique<FilmJob>(run, viewer.seen_view(), path, title, options);
}

std::unique_ptr<ExportJob> export_trajectories(Run& run, const SpreadsheetPath& path) {
  return std::make_unique<TrajectoryJob>(run, path);
}

std::unique_ptr<ExportJob> export_errors(Run& run, Viewer& viewer, const SpreadsheetPath& path) {
  return std::make_unique<ErrorJob>(run, viewer, path);
}

std::unique_ptr<ExportJob> export_convergence(Run& run, const SpreadsheetPath& path, double until) {
  return std::make_unique<ConvergenceJob>(run, path, until);
}

}  // namespace phasebox::ui
