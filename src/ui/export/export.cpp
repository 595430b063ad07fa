#include "ui/export/export.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/tables.hpp"
#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/chart_files.hpp"
#include "ui/export/drawing.hpp"
#include "ui/export/jobs.hpp"
#include "ui/file_browser.hpp"
#include "ui/lanes.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

constexpr std::array<glm::ivec2, 5> sizes{{{640, 360}, {960, 540}, {1280, 720}, {1920, 1080}, {600, 600}}};

struct Format {
  const char* name;
  const char* extension;
  const char* tooltip;
};

constexpr std::array plot_formats{
    Format{"SVG", ".svg", "A drawing that stays sharp at any size, for a report"},
    Format{"PNG", ".png", "A picture of 1600 by 1000 pixels"},
    Format{"CSV", ".csv", "The plot's numbers, for a spreadsheet"}};

/// A plot is saved on white, so the lanes take the colours that they have in the light theme.
output::Chart for_paper(output::Chart chart, const sim::Frame& frame) {
  const auto darken = [&](std::optional<output::Color>& color) {
    for (const sim::LaneFrame& lane : frame.lanes) {
      if (color == lane_series(lane.style, true).color) color = lane_series(lane.style, false).color;
    }
  };
  for (output::Series& series : chart.series) darken(series.color);
  for (output::Region& region : chart.regions) darken(region.color);
  for (output::Note& note : chart.notes) darken(note.color);
  return chart;
}

class Exporter {
 public:
  Exporter(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor, FileBrowser& browser)
      : parts_(parts), run_(run), viewer_(viewer), notices_(notices), editor_(editor), browser_(browser) {}

  bool busy() const { return job_ != nullptr; }

  void show() {
    run_.play(false);
    const double clock = run_.frame().clock;
    until_ = number(clock > 0                     ? clock
                    : viewer_.view.pause_at > 0.0 ? *viewer_.view.pause_at
                                                  : 5 * viewer_.view.speed,
                    6);
    open_ = true;
  }

  void save_plot(const PlotTab& tab, const Format& format) {
    ask(tab.name + "-plot", format.extension,
        [chart = for_paper(tab.chart(), run_.frame())](const std::string& path) {
          base::write_file(path, output::chart_file(chart, path));
        });
  }

  void draw() {
    if (job_) draw_progress();
    if (!begin_dialog("Export", open_, {640, 0})) return;
    {
      const Named named("Export");
      draw_plots();
      draw_tables();
      draw_pictures();
    }
    if (!open_) ImGui::CloseCurrentPopup();
    end_dialog();
  }

 private:
  /// Asks where to put it. `write` either writes the file or starts a job that will.
  void ask(const std::string& what, const char* extension, std::function<void(const std::string&)> write) {
    open_ = false;
    std::string name =
        base::to_utf8(base::to_path(editor_.document.document().file()).stem()) + "-" + what + extension;
    std::replace_if(
        name.begin(), name.end(),
        [](char c) { return std::string_view(R"(/\:*?"<>| )").find(c) != std::string_view::npos; }, '-');
    browser_.show({.title = "Export to",
                   .saving = true,
                   .extension = extension,
                   .start = base::to_path(name),
                   .chosen = [this, write = std::move(write)](const std::filesystem::path& path) {
                     path_ = base::to_utf8(path);
                     attempt([&] {
                       write(path_);
                       return !job_;
                     });
                   }});
  }

  /// `work` says whether the file is now written.
  void attempt(const std::function<bool()>& work) {
    try {
      if (!work()) return;
      notices_.notify("Saved " + path_);
    } catch (const std::exception& error) {
      notices_.notify(std::string("Not exported. ") + error.what(), Tone::error);
    }
    job_.reset();
  }

  void draw_progress() {
    run_.wake();
    attempt([&] { return job_->work(); });
    bool going = job_ != nullptr;
    if (begin_dialog("Exporting", going, {420, 0})) {
      note(path_);
      ImGui::ProgressBar(static_cast<float>(job_->share_done()));
      if (button("Cancel", "Stop, and write nothing", {.width = -1})) going = false;
      if (!going) ImGui::CloseCurrentPopup();
      end_dialog();
    }
    if (!going) job_.reset();
  }

  void draw_plots() {
    heading("The plots in the panes");
    for (const PlotTab& tab : parts_.plots) {
      if (!tab.chart || !viewer_.plot_shown(tab.name)) continue;
      const Named named(tab.title);
      const float width = share_of_line(5);
      const float title = 2 * width + ImGui::GetStyle().ItemSpacing.x;
      draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(0, ImGui::GetStyle().FramePadding.y), tab.title,
                theme().text, title);
      ImGui::Dummy({title, 0});
      for (const Format& format : plot_formats) {
        ImGui::SameLine();
        if (button(format.name, format.tooltip, {.width = width})) save_plot(tab, format);
      }
    }
  }

  void draw_tables() {
    heading("Tables of the run so far, as CSV");
    const float width = share_of_line(5);
    bool first = true;
    const auto offer = [&](const char* name, const char* tip, std::function<void(const std::string&)> write) {
      if (!std::exchange(first, false)) ImGui::SameLine();
      if (button(name, tip, {.width = width})) ask(base::lowercase(name), ".csv", std::move(write));
    };
    const auto from_frame = [this](analysis::RunTable table) {
      return [this, table](const std::string& path) { base::write_file(path, run_csv(run_.frame(), table)); };
    };
    offer("Trajectories", "Every particle's position and velocity after every step",
          [this](const std::string& path) { job_ = export_trajectories(run_, path); });
    offer("Energy", "Each lane's energy, and its error", from_frame(analysis::RunTable::energy));
    offer("Ledger", "Kinetic, potential, dissipated, work and error", from_frame(analysis::RunTable::ledger));
    offer("Error", "Each lane's distance from the reference",
          [this](const std::string& path) { job_ = export_errors(run_, viewer_, path); });
    offer("Convergence",
          "The error at the present time (at the start, at t = 1) for h, h/2, ... and the order",
          [this](const std::string& path) {
            const double clock = run_.frame().clock;
            job_ = export_convergence(run_, path, clock > 0 ? clock : 1);
          });
  }

  void choose_size(std::size_t& size, float width) {
    std::vector<std::string> names;
    names.reserve(sizes.size());
    for (const glm::ivec2 each : sizes)
      names.push_back(std::to_string(each.x) + " × " + std::to_string(each.y));
    choice("Size", size, names, "In pixels", width);
  }

  void draw_pictures() {
    heading("The scene");
    const float width = share_of_line(3);
    {
      const Named named("Picture");
      if (button("PNG", "The scene as it is now", {.width = width, .shown = "Picture (PNG)"})) {
        ask("scene", ".png", [this](const std::string& path) {
          const glm::ivec2 size = sizes.at(picture_size_);
          scene::View view = viewer_.seen_view();
          base::write_file(path, encode_png(exported_picture(run_.frame(), view, size.x, size.y)));
        });
      }
      ImGui::SameLine();
      choose_size(picture_size_, width);
    }
    const Named named("Animation");
    const std::optional<double> until = parse_number(until_);
    if (button("GIF", "The run from its start, at the present speed, with your slider moves and throws",
               {.width = width, .enabled = until > 0.0, .shown = "Animation (GIF)"})) {
      ask("scene", ".gif", [this, until](const std::string& path) {
        const glm::ivec2 size = sizes.at(film_size_);
        job_ = export_film(run_, viewer_, path, {size.x, size.y, *until, viewer_.view.speed});
      });
    }
    ImGui::SameLine();
    choose_size(film_size_, width);
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("until t =");
    ImGui::SameLine();
    text_field("Until", until_, "The scene's time at which the animation ends");
  }

  Parts& parts_;
  Run& run_;
  Viewer& viewer_;
  Notices& notices_;
  Editor& editor_;
  FileBrowser& browser_;
  bool open_ = false;
  std::size_t picture_size_ = 3;
  std::size_t film_size_ = 0;
  std::string until_;
  std::string path_;
  std::unique_ptr<ExportJob> job_;
};

}  // namespace

void install_export(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor,
                    FileBrowser& browser) {
  auto& exporter = parts.keep<Exporter>(parts, run, viewer, notices, editor, browser);
  parts.panels.push_back(
      {.name = "Export", .place = Place::dialog, .draw = [&exporter] { exporter.draw(); }});
  parts.actions.push_back({.name = "Export...",
                           .menu = Menu::file,
                           .group = 2,
                           .shortcut = ImGuiMod_Ctrl | ImGuiKey_E,
                           .tooltip = "Save plots, tables, a picture or an animation",
                           .enabled = [&exporter] { return !exporter.busy(); },
                           .run = [&exporter] { exporter.show(); }});
  parts.plot_menu.emplace_back([&exporter](const PlotTab& tab) {
    if (!tab.chart) return;
    for (const Format& format : plot_formats) {
      if (menu_item(std::string("Save as ") + format.name + "...", format.tooltip))
        exporter.save_plot(tab, format);
    }
    ImGui::Separator();
  });
}

}  // namespace phasebox::ui
