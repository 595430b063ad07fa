#pragma once

// What the editor's tools, panels and menus share: the open document and the selection.

#include <optional>
#include <string>
#include <vector>

#include "scene/edit/names.hpp"
#include "scene/edit/state.hpp"
#include "ui/editor/open_document.hpp"
#include "ui/notices.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

class Editor {
 public:
  Editor(Run& the_run, Viewer& the_viewer, Notices& the_notices, Parts& the_parts);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  /// Opens another scene and runs it.
  void load(const scene::Document& opened, std::optional<std::filesystem::path> path,
            const std::optional<scene::View>& view = std::nullopt);

  /// Runs the open document from its start.
  void restart(const sim::Setup& setup, const std::optional<scene::View>& view);

  /// What the document means with the sliders where they are. Unlike the frame's scene it never lags an edit.
  const scene::Scene& scene() const;

  /// The sliders, lanes and camera as they are now. Where the window chose for want of the author's word, the
  /// view is as `written`.
  scene::Settings settings(const scene::View& written) const;
  /// What Save writes: the text, with those settings in the slide that is shown, or else in the scene.
  std::string text_with_settings() const;
  /// Writes the settings into the scene itself, before a slide takes them over.
  void settle();
  /// Whether something that the user has made is in no file: an edit, or a curve.
  bool unsaved() const;

  /// OpenDocument's edits, with a refusal shown to the user. True if it was done.
  bool apply(const std::string& label, const OpenDocument::Edit& edit);
  void replace(const scene::Document& edited, const std::string& label);
  void undo();
  void redo();

  /// Adds a thing and selects it.
  void add(const std::string& label, const std::function<scene::Thing(scene::Draft&)>& make);
  void erase(const std::vector<scene::Thing>& things);
  bool is_selected(scene::Thing thing) const;

  /// Before anything of a frame is drawn. Until the next call, references into scene() outlive any edit.
  void begin_frame();

  Run& run;
  Viewer& viewer;
  Notices& notices;
  Parts& parts;
  OpenDocument document;
  std::vector<scene::Thing> selection;
  std::optional<std::size_t> slide;  ///< The slide whose settings are live, if they are not the scene's own.
  bool visiting = false;             ///< That slide shows another scene, so only the slides can be edited.
  /// Set by the slide show. The first writes the settings into the slide that is shown. The second makes an
  /// edit of those that belong to the slide even if nobody saves.
  OpenDocument::Edit write_to_slide;
  std::function<void()> keep_slide;
  bool snapping = true;
  bool inspecting = false;

 private:
  void send(const scene::Document& next);
  void forget_missing();

  scene::Document sent_;
  bool sent_has_shown_ = true;
  bool settling_ = false;
  std::vector<std::string> default_plots_;  ///< Those that the window chose, for a view that named none.

  struct Meaning {
    std::uint64_t version = 0;
    scene::ParameterValues parameters;
    scene::Scene scene;
  };
  mutable Steady<Meaning> meaning_;
};

/// Adds the Edit menu, the tools and the inspector.
void install_editor(Editor& editor);

void install_edit_menu(Editor& editor);
void install_select_tool(Editor& editor);
void install_building_tools(Editor& editor);
void install_inspector(Editor& editor);
void install_thing_menu(Editor& editor);
void install_setting_undo(Editor& editor);

/// As in "Particle bob" or "Spring 2".
std::string title_of(const scene::Scene& scene, scene::Thing thing);

/// Menu items that add each kind of thing.
void draw_add_menu(Editor& editor);

}  // namespace phasebox::ui
