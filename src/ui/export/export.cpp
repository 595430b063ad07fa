#include "ui/export/export.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/tables.hpp"
#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/chart_files.hpp"
#include "plots/charter.hpp"
#include "plots/framing.hpp"
#include "plots/provenance.hpp"
#include "sim/trajectory.hpp"
#include "ui/export/drawing.hpp"
#include "ui/export/jobs.hpp"
#include "ui/export/preview.hpp"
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
output::Chart for_paper(output::Chart chart, const sim::Frame& frame, const std::string& title) {
  const auto darken = [&](auto& items) {
    for (auto& item : items) {
      if (item.color == plots::reference_series(true).color)
        item.color = plots::reference_series(false).color;
      for (const sim::LaneFrame& lane : frame.lanes) {
        if (item.color == lane_series(lane.style, true).color)
          item.color = lane_series(lane.style, false).color;
      }
    }
  };
  darken(chart.series);
  darken(chart.key);
  darken(chart.regions);
  darken(chart.marks);
  darken(chart.notes);
  chart = plots::with_provenance(std::move(chart), frame);
  if (!title.empty()) chart.title = title;
  return chart;
}

bool pointed_at() { return ImGui::IsItemHovered() || (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible); }

/// How many controls share a line: on a phone, two.
int columns(int usual) { return ImGui::GetContentRegionAvail().x < px(450) ? 2 : usual; }

class Exporter {
 public:
  Exporter(Parts& parts, Run& run, Viewer& viewer, Notices& notices, Editor& editor, FileBrowser& browser)
      : parts_(parts), run_(run), viewer_(viewer), notices_(notices), editor_(editor), browser_(browser) {}

  bool busy() const { return job_ != nullptr; }

  void show() {
    run_.play(false);
    const sim::Frame& frame = run_.frame();
    until_ = number(frame.at_start() ? plots::watched_until(frame.start(), viewer_.view, 5) : frame.clock, 9);
    title_.clear();
    preview_.clear();
    open_ = true;
  }

  void save_plot(const PlotTab& tab, const Format& format) {
    if (!open_) title_.clear();
    ask(tab.name + "-plot", format.extension,
        [this, &format, chart = for_paper(tab.chart(), run_.frame(), title_)](const std::string& path) {
          if (&format == &plot_formats.back())
            return write_spreadsheet({path, decimal_commas_}, output::chart_csv(chart));
          base::write_file(path, output::chart_file(chart, path));
        });
  }

  void draw() {
    if (job_) draw_progress();
    const bool wide = ImGui::GetMainViewport()->Size.x > px(1200);
    if (!begin_dialog("Export", open_, {wide ? 1140.0F : 640.0F, 0})) return;
    {
      const Named named("Export");
      if (preview_.empty()) preview_scene("the scene", picture_size_);
      const float choices = ImGui::GetContentRegionAvail().x - (wide ? px(500) : 0);
      ImGui::BeginChild("choices", {choices, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_NavFlattened);
      heading("Title");
      if (text_field("Title", title_, "Heads a plot, a picture or an animation",
                     {.hint = "By default the scene's, and the plot's"})
              .changed)
        preview_.clear();
      draw_plots();
      draw_tables();
      draw_pictures();
      ImGui::EndChild();
      if (wide) ImGui::SameLine(0, px(20));
      ImGui::BeginGroup();
      preview_.draw();
      ImGui::EndGroup();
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
    heading("The plots on show");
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
        if (pointed_at()) preview_plot(tab, &format == &plot_formats.back());
      }
    }
  }

  std::string as_saved(const std::string& csv) const {
    return decimal_commas_ ? base::with_decimal_commas(csv) : csv;
  }

  void preview_plot(const PlotTab& tab, bool as_table) {
    preview_.show(tab.title + (as_table ? ", as a table" : ""),
                  [&](glm::ivec2 room) -> ExportPreview::Content {
                    const output::Chart chart = for_paper(tab.chart(), run_.frame(), title_);
                    if (as_table) return as_saved(output::chart_csv(chart));
                    return output::chart_image(chart, {room.x, room.y});
                  });
  }

  void preview_scene(const std::string& name, std::size_t size) {
    const glm::vec2 full = sizes.at(size);
    preview_.show(name + ", " + size_name(full), [&](glm::vec2 room) {
      scene::View view = viewer_.seen_view();
      const float share = std::min(room.x / full.x, room.y / full.y);
      return exported_picture(run_.frame(), view, title_, static_cast<int>(full.x), static_cast<int>(full.y),
                              share);
    });
  }

  void draw_tables() {
    heading("Tables of the run so far, as CSV");
    const int across = columns(5);
    const float width = share_of_line(across);
    int offered = 0;
    using Write = std::function<void(const SpreadsheetPath&)>;
    const auto offer = [&](const char* name, const char* tip, const std::function<std::string()>& sample,
                           const Write& write) {
      if (offered++ % across != 0) ImGui::SameLine();
      if (button(name, tip, {.width = width}))
        ask(base::lowercase(name), ".csv",
            [this, write](const std::string& path) { write({path, decimal_commas_}); });
      if (pointed_at()) preview_.show(name, [&](glm::ivec2) { return as_saved(sample()); });
    };
    const auto rows = [this](analysis::RunTable table) {
      return [this, table] { return run_csv(run_.frame(), table); };
    };
    const auto at_once = [&](const char* name, const char* tip, analysis::RunTable table) {
      offer(name, tip, rows(table),
            [csv = rows(table)](const SpreadsheetPath& to) { write_spreadsheet(to, csv()); });
    };
    offer(
        "Trajectories", "Every particle's position and velocity after every step",
        [this] {
          return sim::trajectory_header(run_.scene()).substr(0, 300) +
                 "\nThe rows are made when it is saved.";
        },
        [this](const SpreadsheetPath& to) { job_ = export_trajectories(run_, to); });
    at_once("Energy", "Each lane's energy, and its error", analysis::RunTable::energy);
    at_once("Ledger", "Kinetic, potential, dissipated, work and error", analysis::RunTable::ledger);
    offer("Error", "Each lane's distance from the reference", rows(analysis::RunTable::error),
          [this](const SpreadsheetPath& to) { job_ = export_errors(run_, viewer_, to); });
    offer(
        "Convergence", "The error at the present time (at the start, at t = 1) for h, h/2, ... and the order",
        [] { return analysis::convergence_csv({}) + "The rows are made when it is saved."; },
        [this](const SpreadsheetPath& to) {
          const double clock = run_.frame().clock;
          job_ = export_convergence(run_, to, run_.frame().at_start() ? clock + 1 : clock);
        });
    if (checkbox("Decimal commas", decimal_commas_,
                 "Write 0,5 with semicolons between columns, as Excel expects in German, French and many "
                 "other languages"))
      preview_.clear();
  }

  static std::string size_name(glm::ivec2 size) {
    return std::to_string(size.x) + " × " + std::to_string(size.y);
  }

  static void choose_size(std::size_t& size, float width) {
    std::vector<std::string> names(sizes.size());
    std::ranges::transform(sizes, names.begin(), size_name);
    choice("Size", size, names, "In pixels", width);
  }

  void draw_pictures() {
    heading("The scene");
    const int across = columns(3);
    const float width = share_of_line(across);
    {
      const Named named("Picture");
      if (button("PNG", "The scene as it is now", {.width = width, .shown = "Picture (PNG)"})) {
        ask("scene", ".png", [this](const std::string& path) {
          const glm::ivec2 size = sizes.at(picture_size_);
          scene::View view = viewer_.seen_view();
          base::write_file(path, encode_png(exported_picture(run_.frame(), view, title_, size.x, size.y)));
        });
      }
      if (pointed_at()) preview_scene("the scene", picture_size_);
      ImGui::SameLine();
      choose_size(picture_size_, width);
    }
    const Named named("Animation");
    const std::optional<double> until = parse_number(until_);
    if (button("GIF", "The run from its start, at the present speed, with your slider moves and throws",
               {.width = width, .enabled = until > run_.frame().start(), .shown = "Animation (GIF)"})) {
      ask("scene", ".gif", [this, until](const std::string& path) {
        const glm::ivec2 size = sizes.at(film_size_);
        job_ = export_film(run_, viewer_, path, title_,
                           {.width = size.x,
                            .height = size.y,
                            .until = *until,
                            .speed = viewer_.view.speed,
                            .start = run_.frame().start()});
      });
    }
    if (pointed_at()) preview_scene("a frame", film_size_);
    ImGui::SameLine();
    choose_size(film_size_, width);
    if (across == 3) ImGui::SameLine();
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
  bool decimal_commas_ = base::user_writes_decimal_commas();
  ExportPreview preview_;
  std::string title_;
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
