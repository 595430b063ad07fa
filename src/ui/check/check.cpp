#include "ui/check/check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "diagnose/examiner.hpp"
#include "diagnose/table_lane.hpp"
#include "scene/variables.hpp"
#include "sim/runner.hpp"
#include "step/methods.hpp"
#include "ui/check/verdict_view.hpp"
#include "ui/lab/worker.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using diagnose::Verdict;

/// All that a verdict depends on, but for the file's contents.
struct Question {
  std::string path;
  std::shared_ptr<const std::string> pasted;
  diagnose::Request request;
  std::string scene_text;
  scene::ParameterValues parameters;
  std::size_t mysteries = 0;

  bool operator==(const Question&) const = default;
};

class Check {
 public:
  Check(Editor& editor, Files& files, FileBrowser& browser)
      : editor_(editor),
        run_(editor.run),
        files_(files),
        browser_(browser),
        watcher_(run_.wake),
        worker_(run_.wake) {}

  bool busy() const { return worker_.busy(); }
  bool open() const { return wanted_ && open_; }

  void choose_file() {
    browser_.show({.title = "Check my program's table", .extension = "", .chosen = [this](const auto& path) {
                     begin({.path = base::to_utf8(path)});
                   }});
  }

  void paste() {
    const char* const text = ImGui::GetClipboardText();
    begin({.pasted = std::make_shared<const std::string>(text == nullptr ? "" : text)});
  }

  void begin(Question question) {
    wanted_ = std::move(question);
    asked_.reset();
    verdict_.reset();
    loads_ = run_.loads();
    open_ = is_new_ = true;
    watcher_.watch(wanted_->path.empty() ? std::nullopt : std::optional(base::to_path(wanted_->path)));
    run_.wake();
  }

  void update() {
    if (loads_ != run_.loads()) end();
    if (!run_.shows_last_load()) return;
    follow_lanes();
    worker_.collect();
    if (!wanted_) return;
    const sim::Setup& setup = run_.frame().setup;
    wanted_->scene_text = setup.document.text();
    wanted_->parameters = setup.parameters;
    wanted_->mysteries =
        static_cast<std::size_t>(std::ranges::count(setup.lanes, true, &scene::Lane::mystery));
    if (watcher_.take_change()) {
      asked_.reset();
      is_new_ = open_ = true;
    }
    // A slider that is being dragged would ask again in every frame.
    if (wanted_ != asked_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ask();
  }

  void draw() {
    if (title_bar("Your program")) open_ = false;
    if (!verdict_)
      return note(busy() || worker_.failure().empty() ? "Checking…"
                                                      : "No verdict: " + worker_.failure() + ".");
    const bool good = verdict_->outcome == Verdict::Outcome::matches && verdict_->passed != false;
    paragraph((good ? "✓ " : "") + base::printable(verdict_->headline), Font::subtitle,
              good ? theme().good : 0);
    name_item("Headline");
    draw_verdict(*verdict_);
    const WithFont font(Font::small);
    draw_buttons();
    draw_choices();
    if (!wanted_->path.empty() && !browser_.system_dialog)
      note(busy() ? "Checking again…" : "Watching the file: run your program again to check again.");
  }

 private:
  static bool is_table(const scene::Lane& lane) { return lane.track != nullptr; }

  void end() {
    wanted_.reset();
    seen_.reset();
    standard_.reset();
    worker_.cancel();
    watcher_.watch(std::nullopt);
    loads_ = run_.loads();
  }

  /// A table's lane may also come by --data or an undo, and go by its cross.
  void follow_lanes() {
    const std::vector<scene::Lane>& lanes = run_.frame().setup.lanes;
    const auto found = std::ranges::find_if(lanes, is_table);
    const std::shared_ptr<const scene::Track> track = found == lanes.end() ? nullptr : found->track;
    if (track && !wanted_ && !track->path.empty()) {
      begin({.path = track->path, .request = {.columns = track->columns}});
      is_new_ = false;
    }
    if (!track && seen_ && verdict_ && verdict_->track) return end();
    const auto place = static_cast<std::size_t>(found - lanes.begin());
    if (track && !seen_) {
      run_.selected_lane = place;
      show_plots();
    }
    if (track && run_.selected_lane == place && last_selected_ != place) open_ = true;
    last_selected_ = run_.selected_lane;
    seen_ = track;
  }

  void show_plots() {
    Viewer& viewer = editor_.viewer;
    // Where the scene is only a space of unknowns, their course in time says more.
    const bool in_time =
        !scene::phase_axes(run_.scene()).empty() && viewer.view.main.empty() && !viewer.one_plot();
    if (in_time) viewer.enlarge("position");
    if (!viewer.plot_shown("phase"))
      std::ranges::replace(viewer.view.plots, std::string("stability"), std::string("phase"));
    viewer.show_plot("error");
  }

  void ask() {
    asked_ = wanted_;
    worker_.start([this, asked = *asked_, setup = run_.frame().setup](const analysis::Progress& progress) {
      diagnose::Request request = asked.request;
      request.for_show = true;
      diagnose::Examiner examiner(setup, request);
      const auto verdict =
          std::make_shared<const Verdict>(asked.pasted ? examiner.examine(*asked.pasted, progress)
                                                       : examiner.examine_file(asked.path, progress));
      const auto lane = verdict->track
                            ? std::optional(diagnose::lane_of(*verdict, asked.path, request.columns))
                            : std::nullopt;
      return Worker::Delivery([this, verdict, lane] { take(verdict, lane); });
    });
  }

  /// The method that the table should have been, at the table's step, where that can run as a lane.
  std::optional<scene::Lane> standard_lane() const {
    const std::vector<integrators::Method> methods = step::methods_for(run_.scene());
    const bool compares = verdict_->outcome != Verdict::Outcome::unknown || verdict_->passed;
    if (!compares || !verdict_->first_bad_row || !verdict_->even ||
        std::ranges::count(methods, verdict_->standard->id, &integrators::Method::id) == 0)
      return std::nullopt;
    scene::Lane lane = run_.scene().simulation;
    lane.method = verdict_->standard->id;
    lane.dt = *verdict_->dt;
    return lane;
  }

  std::optional<std::size_t> place_of(const std::vector<scene::Lane>& lanes,
                                      const scene::Lane& wanted) const {
    const auto found = std::ranges::find_if(lanes, [&](const scene::Lane& lane) {
      return !lane.track && !lane.mystery && lane.parameters.empty() && lane.method == wanted.method &&
             std::abs(lane.dt - wanted.dt) <= 1e-9 * wanted.dt;
    });
    return found == lanes.end() ? std::nullopt
                                : std::optional(static_cast<std::size_t>(found - lanes.begin()));
  }

  void take(const std::shared_ptr<const Verdict>& verdict, const std::optional<scene::Lane>& lane) {
    verdict_ = verdict;
    const sim::Setup& setup = run_.frame().setup;
    std::vector<scene::Lane> lanes = setup.lanes;
    std::erase_if(lanes, [&](const scene::Lane& each) { return is_table(each) || each == standard_; });
    standard_ = standard_lane();
    if (standard_ && place_of(lanes, *standard_)) standard_.reset();
    if (standard_) lanes.push_back(*standard_);
    if (lane) lanes.push_back(*lane);
    if (lanes.empty()) lanes = run_.scene().lanes;
    if (lanes == setup.lanes) return;
    if (is_new_ || lanes.size() != setup.lanes.size()) run_.forget_ghost();
    run_.runner().rerun_with(sim::RestoreSettings{lanes, setup.equal_cost, setup.parameters, setup.thresholds,
                                                  setup.contact_threshold, setup.tracers});
    if (!lane || !std::exchange(is_new_, false)) return;
    run_.play(false);
    run_.runner().reset();
    run_.runner().advance_to(lane->track->times.back());
  }

  void draw_buttons() {
    const std::optional<scene::Lane> standard = standard_lane();
    const auto place = standard ? place_of(run_.frame().setup.lanes, *standard) : std::nullopt;
    const float width = share_of_line(place || verdict_->in_doubt ? 2 : 1);
    if (verdict_->in_doubt) {
      if (button("Open the probe", "A scene on which every method gives digits of its own",
                 {.width = width, .on = true}))
        files_.open("probe");
      ImGui::SameLine();
    } else if (place) {
      if (button("Look inside that step", "Walk through the right method's step to the first wrong row",
                 {.width = width, .on = true})) {
        const auto steps =
            static_cast<double>((std::max<std::size_t>(*verdict_->first_bad_row, 1) - 1) * verdict_->stride);
        run_.play(false);
        run_.runner().seek(run_.scene().start + steps * standard->dt);
        run_.selected_lane = *place;
        editor_.parts.perform("Inspect a step");
      }
      ImGui::SameLine();
    }
    if (button("Copy the verdict", "As text, for a question on the course's forum", {.width = width})) {
      const std::string name = base::to_utf8(base::to_path(wanted_->path).filename());
      ImGui::SetClipboardText(as_text(*verdict_, name.empty() ? "Pasted table" : name).c_str());
    }
  }

  void draw_choices() {
    heading("It should be");
    std::vector<std::string> names{"Any method"};
    std::vector<std::string> ids{""};
    for (const integrators::Method& method : step::methods_for(run_.scene())) {
      if (step::why_unsuited(run_.scene(), method)) continue;
      names.push_back(method.name);
      ids.push_back(method.id);
    }
    std::size_t index =
        static_cast<std::size_t>(std::ranges::find(ids, wanted_->request.expect) - ids.begin()) % ids.size();
    choice("Expected method", index, names, "The method that you meant to write");
    wanted_->request.expect = ids[index];
    if (!verdict_->columns.empty() && !verdict_->column_choices.empty()) draw_columns();
  }

  /// To choose what another column has exchanges the two.
  void draw_columns() {
    constexpr std::size_t most = 24;
    const int in_a_line = run_.frame().focus ? 4 : 5;  // A particle's names are longer.
    heading("Columns");
    const std::vector<std::string>& options = verdict_->column_choices;
    std::vector<std::string> columns =
        wanted_->request.columns.empty() ? verdict_->columns : wanted_->request.columns;
    const float width = share_of_line(in_a_line);
    for (std::size_t i = 0; i < std::min(columns.size(), most); ++i) {
      if (i % in_a_line != 0) ImGui::SameLine();
      std::size_t index =
          static_cast<std::size_t>(std::ranges::find(options, columns[i]) - options.begin()) % options.size();
      if (!choice("Column " + std::to_string(i + 1), index, options, "What this column holds; - skips it",
                  width))
        continue;
      if (options[index] != "-") std::ranges::replace(columns, options[index], std::string(columns[i]));
      columns[i] = options[index];
      wanted_->request.columns = columns;
    }
    if (!wanted_->request.columns.empty() &&
        button("Find them again", "Match the columns by name and by starting value"))
      wanted_->request.columns.clear();
  }

  Editor& editor_;
  Run& run_;
  Files& files_;
  FileBrowser& browser_;
  std::optional<Question> wanted_, asked_;
  std::shared_ptr<const Verdict> verdict_;
  std::shared_ptr<const scene::Track> seen_;  ///< In the last frame.
  std::optional<scene::Lane> standard_;       ///< The lane that was added to compare with.
  std::uint64_t loads_ = 0;
  std::size_t last_selected_ = 0;
  bool open_ = false;
  bool is_new_ = false;  ///< The next lane is shown whole, wherever the clock was.
  FileWatcher watcher_;
  Worker worker_;
};

}  // namespace

void install_check(Editor& editor, Files& files, FileBrowser& browser) {
  Parts& parts = editor.parts;
  Check& check = parts.keep<Check>(editor, files, browser);
  parts.each_frame.emplace_back([&check] { check.update(); });
  parts.busy.emplace_back([&check] { return check.busy(); });
  parts.panels.push_back({.name = "Your program",
                          .width = 380,
                          .visible = [&check] { return check.open(); },
                          .draw = [&check] { check.draw(); }});
  parts.actions.push_back({.name = "Check my program...",
                           .menu = Menu::file,
                           .group = 2,
                           .tooltip =
                               "Open a table that your own program printed for this scene, and learn which "
                               "method it is or which line is wrong",
                           .run = [&check] { check.choose_file(); }});
  parts.actions.push_back({.name = "Check a pasted table",
                           .menu = Menu::file,
                           .group = 2,
                           .shortcut = ImGuiMod_Ctrl | ImGuiKey_V,
                           .tooltip = "The same for a table that you have copied",
                           .run = [&check] { check.paste(); }});
  files.open_table = [&check](const std::string& path) { check.begin({.path = path}); };
}

}  // namespace phasebox::ui
