#include "sim/runner.hpp"

#include <algorithm>

#include "sim/sandbox.hpp"

namespace phasebox::sim {
namespace {

/// The worker stops stepping this often, to publish a frame and look for commands.
Sandbox::Deadline soon() { return std::chrono::steady_clock::now() + std::chrono::milliseconds(25); }

/// Of several moves of one slider that are still waiting, only the last matters.
std::string kind_of(const Command& command) {
  if (const auto* const set = std::get_if<SetParameter>(&command)) return "parameter " + set->name;
  if (const auto* const set = std::get_if<SetThreshold>(&command))
    return "threshold " + set->caution.value_or("");
  if (std::holds_alternative<SetStep>(command)) return "dt";
  if (std::holds_alternative<Hold>(command)) return "hold";
  return {};
}

Frame frame_with_states(Sandbox& sandbox) {
  Frame frame = sandbox.frame();
  for (std::size_t i = 0; i < sandbox.lane_count(); ++i) frame.states.push_back(sandbox.lane(i).state());
  return frame;
}

}  // namespace

Frame frame_at(Setup setup, double t, std::chrono::milliseconds patience) {
  Sandbox sandbox(std::move(setup));
  sandbox.advance(t, std::chrono::steady_clock::now() + patience);
  return sandbox.frame();
}

Runner::Runner(Setup setup, std::function<void()> on_frame)
    : sandbox_(std::make_unique<Sandbox>(std::move(setup))),
      styles_(sandbox_->setup().lanes),
      on_frame_(std::move(on_frame)),
      frame_(std::make_shared<Frame>(frame_with_states(*sandbox_))) {}

Runner::~Runner() = default;

std::shared_ptr<const Frame> Runner::frame() const {
  const std::scoped_lock lock(mutex_);
  return frame_;
}

std::uint64_t Runner::loads_shown() const {
  const std::scoped_lock lock(mutex_);
  return loads_shown_;
}

void Runner::enqueue(Job job) {
  const std::scoped_lock lock(mutex_);
  if (!job.kind.empty() && !jobs_.empty() && jobs_.back().kind == job.kind) jobs_.pop_back();
  jobs_.push_back(std::move(job));
  background_.wake();
}

void Runner::post(std::function<void(Sandbox&)> job) { enqueue({std::move(job)}); }

void Runner::load(Setup setup) {
  stop();
  post([this, setup = std::move(setup), load = ++loads_asked_](Sandbox& /*old*/) {
    sandbox_ = std::make_unique<Sandbox>(setup);
    loaded_ = load;
    styles_ = LaneStyles(setup.lanes);
    destination_.reset();
    watch_.focus.reset();
    sandbox_->watch(watch_);
  });
}

/// A command belongs at the time the user asked for, not where a replay has got to. It does not wait for
/// steps that have never been taken, which may have no end.
void Runner::finish_replay() {
  if (destination_) sandbox_->advance(std::min(*std::exchange(destination_, std::nullopt), sandbox_->end()));
}

void Runner::send(Command command) {
  std::string kind = kind_of(command);
  enqueue({[this, command = std::move(command)](Sandbox& sandbox) {
             finish_replay();
             sandbox.apply(command);
           },
           std::move(kind)});
}

void Runner::rerun_with(Command command) {
  std::string kind = kind_of(command);
  enqueue({[this, command = std::move(command)](Sandbox& sandbox) {
             const double present = destination_.value_or(sandbox.clock());
             sandbox.reset_with(command);
             destination_ = present;
           },
           kind.empty() ? kind : "rerun " + kind});
}

void Runner::reset() {
  stop();
  post([this](Sandbox& sandbox) {
    destination_.reset();
    sandbox.reset();
  });
}

void Runner::watch(Watch watch) {
  post([this, watch](Sandbox& sandbox) {
    watch_ = watch;
    const double clock = destination_.value_or(sandbox.clock());
    if (!sandbox.watch(watch, soon())) destination_ = clock;
  });
}

void Runner::go_to(double t) {
  destination_ = std::min(t, sandbox_->end());
  if (sandbox_->seek(t, soon())) destination_.reset();
}

void Runner::advance_to(double t) {
  post([this, t](Sandbox& /*sandbox*/) { destination_ = t; });
}

std::future<TrajectoryRows> Runner::next_rows(TrajectoryRows so_far, double until, LaneLabel label) {
  const auto task = std::make_shared<std::packaged_task<TrajectoryRows(Sandbox&)>>(
      [rows = std::move(so_far), until, label](Sandbox& sandbox) {
        return rows_after(rows, sandbox, until, label, soon());
      });
  std::future<TrajectoryRows> answer = task->get_future();
  post([task](Sandbox& sandbox) { (*task)(sandbox); });
  return answer;
}

void Runner::seek(double t) {
  stop();
  enqueue({[this, t](Sandbox& /*sandbox*/) { go_to(t); }, "seek"});
}

void Runner::step_forward(std::size_t lane) {
  post([this, lane](Sandbox& sandbox) {
    finish_replay();
    // The other lanes may need any number of steps to keep up.
    destination_ = sandbox.next_step_end(lane);
    if (sandbox.advance(*destination_, soon())) destination_.reset();
  });
}

void Runner::step_back(std::size_t lane) {
  post([this, lane](Sandbox& sandbox) { go_to(sandbox.last_step_start(lane)); });
}

void Runner::advance_by(double seconds) {
  constexpr double longest_backlog = 4;  // In frames.
  const std::scoped_lock lock(mutex_);
  if (paused_) return;
  seconds_due_ = std::max(seconds_due_, std::min(seconds_due_ + seconds, longest_backlog * seconds));
  background_.wake();
}

void Runner::stop() {
  {
    const std::scoped_lock lock(mutex_);
    seconds_due_ = 0;
    if (!jobs_.empty()) return;
  }
  post([](Sandbox& /*sandbox*/) {});  // For the sake of the frame that follows, which has the exact states.
}

void Runner::pause_at(std::optional<double> t) {
  const std::scoped_lock lock(mutex_);
  pause_at_ = t;
}

void Runner::pause_at_events(bool on) {
  const std::scoped_lock lock(mutex_);
  pause_at_events_ = on;
}

bool Runner::take_paused() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(paused_, false);
}

std::optional<std::string> Runner::take_error() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(error_, std::nullopt);
}

double Runner::seconds_making_frame() const {
  const std::scoped_lock lock(mutex_);
  return seconds_making_frame_;
}

void Runner::publish(bool at_rest) {
  const auto began = std::chrono::steady_clock::now();
  const auto made = std::make_shared<Frame>(at_rest ? frame_with_states(*sandbox_) : sandbox_->frame());
  made->heading_for = destination_;
  const std::vector<int>& styles = styles_.follow(made->setup.lanes);
  for (std::size_t i = 0; i < styles.size(); ++i) made->lanes[i].style = styles[i];
  std::shared_ptr<const Frame> frame = made;
  {
    const std::scoped_lock lock(mutex_);
    seconds_making_frame_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    frame_.swap(frame);
    loads_shown_ = loaded_;
  }
  if (on_frame_) on_frame_();
}

void Runner::run_jobs(const std::deque<Job>& jobs) {
  for (const Job& job : jobs) {
    try {
      job.run(*sandbox_);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      error_ = error.what();
    }
  }
}

void Runner::play(double seconds, std::optional<double> pause_at, bool pause_at_events) {
  const double from = sandbox_->clock();
  const bool pause_ahead = pause_at && from < *pause_at && *pause_at <= from + seconds;
  const double to = pause_ahead ? *pause_at : from + seconds;
  sandbox_->halt_at_events(pause_at_events);
  const bool arrived = sandbox_->advance(to, soon());
  sandbox_->halt_at_events(false);
  if (arrived && (pause_ahead || sandbox_->clock() < to)) {
    const std::scoped_lock lock(mutex_);
    paused_ = true;
    seconds_due_ = 0;
  }
}

base::Background::Pause Runner::turn() {
  std::unique_lock lock(mutex_);
  std::deque<Job> jobs = std::exchange(jobs_, {});
  const double seconds = std::exchange(seconds_due_, 0);
  if (jobs.empty() && seconds == 0 && !destination_) return std::nullopt;
  jobs.push_back({[this, seconds, pause_at = pause_at_, at_events = pause_at_events_](Sandbox& sandbox) {
    if (destination_) {
      if (sandbox.advance(*destination_, soon())) destination_.reset();
    } else if (seconds > 0) {
      play(seconds, pause_at, at_events);
    }
  }});
  lock.unlock();

  run_jobs(jobs);
  publish(seconds == 0 && !destination_);
  return destination_ ? base::Background::at_once : std::nullopt;
}

}  // namespace phasebox::sim
