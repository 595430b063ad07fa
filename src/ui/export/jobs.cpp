#include "ui/export/jobs.hpp"

#include <future>

#include "analysis/tables.hpp"
#include "base/file.hpp"
#include "sim/runner.hpp"
#include "sim/trajectory.hpp"
#include "ui/export/drawing.hpp"
#include "ui/lab/worker.hpp"

namespace phasebox::ui {
namespace {

using namespace std::chrono_literals;

/// A job that moves the clock. It asks the sandbox for one piece at a time, and never waits for the answer.
template <class Piece>
class Replay : public ExportJob {
 public:
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

 protected:
  explicit Replay(Workspace& owner) : workspace(owner), clock(owner.frame().clock) {
    owner.play(false);
    owner.runner().post([](sim::Sandbox& sandbox) { sandbox.seek(0); });
  }

  ~Replay() override { workspace.runner().seek(clock); }

  void ask(std::function<Piece(sim::Sandbox&)> question) {
    const auto task = std::make_shared<std::packaged_task<Piece(sim::Sandbox&)>>(std::move(question));
    answer_ = task->get_future();
    workspace.runner().post([task](sim::Sandbox& sandbox) { (*task)(sandbox); });
  }

  std::optional<Piece> answer() {
    return answer_.wait_for(5ms) == std::future_status::ready ? std::optional(answer_.get()) : std::nullopt;
  }

  Workspace& workspace;
  double clock;  ///< As it was when the job began.

 private:
  std::future<Piece> answer_;
};

sim::Sandbox::Deadline soon() { return std::chrono::steady_clock::now() + 50ms; }

class FilmJob final : public Replay<std::optional<sim::Frame>> {
 public:
  FilmJob(Workspace& owner, const std::string& path, const output::FilmOptions& options)
      : Replay(owner), file_(path), film_(options), options_(options), view_(owner.seen_view()) {
    ask_for_frame();
  }

  bool work() override {
    // Drawing the window in between costs more than a frame of the film does.
    for (const auto deadline = soon(); std::chrono::steady_clock::now() < deadline;) {
      const auto reply = answer();
      if (!reply) continue;
      if (*reply) film_.add(exported_picture(**reply, view_, options_.width, options_.height));
      if (film_.finished()) {
        file_.write(film_.finish());
        file_.commit();
        return true;
      }
      ask_for_frame();
    }
    return false;
  }

  double share_done() const override { return film_.share_done(); }

 private:
  void ask_for_frame() {
    ask([t = film_.next_time()](sim::Sandbox& sandbox) {
      return sandbox.advance(t, soon()) ? std::optional(sandbox.frame()) : std::nullopt;
    });
  }

  base::AtomicFile file_;
  output::Film film_;
  output::FilmOptions options_;
  scene::View view_;
};

/// The rows of a stretch of the run, and where the next stretch takes over.
struct Rows {
  std::string text;
  std::string header;
  double written_to = -1;
  bool last = false;
};

Rows next_rows(sim::Sandbox& sandbox, Rows rows, double until) {
  for (const auto deadline = soon(); !rows.last && std::chrono::steady_clock::now() < deadline;) {
    // With no time to spare, the sandbox stops at the end of the very next step.
    if (rows.written_to >= 0) rows.last = sandbox.advance(until, sim::Sandbox::Deadline::min());
    // A scene that gained or lost a particle on the way needs other columns.
    const std::string header = sim::trajectory_header(sandbox.lane(0).model().scene());
    if (header != rows.header) rows.text += rows.header = header;

    const double now = sandbox.clock() * (1 + 1e-12);
    for (std::size_t i = 0; i < sandbox.lane_count(); ++i) {
      sim::Lane& lane = sandbox.lane(i);
      if (lane.state().t <= rows.written_to || lane.state().t > now) continue;
      rows.text += sim::trajectory_row(analysis::lane_column(sandbox.setup().lanes[i], i), lane);
    }
    rows.written_to = now;
  }
  return rows;
}

class TrajectoryJob final : public Replay<Rows> {
 public:
  TrajectoryJob(Workspace& owner, const std::string& path) : Replay(owner), file_(path) { ask_for_rows({}); }

  bool work() override {
    std::optional<Rows> rows = answer();
    if (!rows) return false;
    file_.write(std::exchange(rows->text, {}));
    if (rows->last) {
      file_.commit();
      return true;
    }
    ask_for_rows(*rows);
    return false;
  }

  double share_done() const override { return clock > 0 ? workspace.frame().clock / clock : 0; }

 private:
  void ask_for_rows(const Rows& so_far) {
    ask([so_far, until = clock](sim::Sandbox& sandbox) { return next_rows(sandbox, so_far, until); });
  }

  base::AtomicFile file_;
};

/// The reference is switched on for as long as it takes to catch up with the clock.
class ErrorJob final : public ExportJob {
 public:
  ErrorJob(Workspace& workspace, const std::string& path)
      : workspace_(workspace),
        file_(path),
        clock_(workspace.frame().clock),
        was_shown_(std::exchange(workspace.view.reference, true)) {}
  ErrorJob(const ErrorJob&) = delete;
  ErrorJob& operator=(const ErrorJob&) = delete;
  ~ErrorJob() override { workspace_.view.reference = was_shown_; }

  bool work() override {
    const sim::Frame& frame = workspace_.frame();
    if (!frame.reference || frame.clock < clock_) return false;
    file_.write(run_csv(frame, analysis::RunTable::error));
    file_.commit();
    return true;
  }

  double share_done() const override { return clock_ > 0 ? workspace_.frame().clock / clock_ : 0; }

 private:
  Workspace& workspace_;
  base::AtomicFile file_;
  double clock_;
  bool was_shown_;
};

class ConvergenceJob final : public ExportJob {
 public:
  ConvergenceJob(Workspace& workspace, const std::string& path, double until)
      : file_(path), worker_(workspace.wake) {
    worker_.start([this, frame = workspace.shared_frame(), until](const analysis::Progress& progress) {
      const std::string csv =
          convergence_csv(analysis::study_convergence(*frame->scene, frame->setup.lanes, {until}, progress));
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
  base::AtomicFile file_;
  std::string csv_;
  Worker worker_;
};

}  // namespace

std::unique_ptr<ExportJob> export_film(Workspace& workspace, const std::string& path,
                                       const output::FilmOptions& options) {
  return std::make_unique<FilmJob>(workspace, path, options);
}

std::unique_ptr<ExportJob> export_trajectories(Workspace& workspace, const std::string& path) {
  return std::make_unique<TrajectoryJob>(workspace, path);
}

std::unique_ptr<ExportJob> export_errors(Workspace& workspace, const std::string& path) {
  return std::make_unique<ErrorJob>(workspace, path);
}

std::unique_ptr<ExportJob> export_convergence(Workspace& workspace, const std::string& path, double until) {
  return std::make_unique<ConvergenceJob>(workspace, path, until);
}

}  // namespace phasebox::ui
