#include "ui/editor/files.hpp"

#include <fstream>
#include <iterator>
#include <utility>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "sim/open.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view new_scene = R"(title = "Untitled"

[world]
gravity = [0, -9.81]

[view]
center = [0, 1.5]
width = 8
height = 4.5
plots = ["energy", "phase"]
)";

std::string name_of(const fs::path& path) { return base::printable(base::to_utf8(path.filename())); }

/// Any file is a table that is neither named as a scene nor reads as one.
bool is_table(const std::string& path) {
  constexpr std::uintmax_t longest_tried = 1U << 20U;
  if (base::lowercase(name_of(base::to_path(path))).find(".toml") != std::string::npos) return false;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(base::to_path(path), error);
  if (error || size > longest_tried) return !error;
  try {
    sim::open_scene(path);
    return false;
  } catch (const scene::Error&) {
    // One that only has a mistake in it still has headings such as [[particle]].
    std::ifstream file(base::to_path(path));
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("[[") && base::is_letter(line[2])) return false;
    }
    return true;
  }
}

}  // namespace

Files::Files(Editor& editor, FileBrowser& browser, std::optional<fs::path> folder)
    : editor_(editor),
      browser_(browser),
      folder_(std::move(folder)),
      document_(editor.document),
      watcher_(editor.run.wake) {
  if (folder_) {
    recovery_.emplace(*folder_);
    offer_recovery();
  }
  follow_file();
}

std::string Files::title() const {
  const std::string& written = document_.document().scene().title;
  if (!written.empty()) return written;
  return document_.path() ? name_of(document_.path()->stem()) : "Untitled";
}

void Files::create() {
  create_from(new_scene, [this] {
    editor_.viewer.tool = "Particle";
    editor_.inspecting = true;
  });
}

void Files::create_from(std::string_view text, const Then& then) {
  after_asking([this, contents = std::string(text), then] {
    editor_.load(sim::checked_document(contents, "untitled"), std::nullopt);
    follow_file();
    editor_.run.play(false);
    editor_.inspecting = false;
    then();
  });
}

void Files::choose_and_open() {
  browser_.show({.title = "Open a scene", .extension = ".toml", .chosen = [this](const fs::path& path) {
                   open(base::to_utf8(path));
                 }});
}

/// The scene is read first, so that nobody is asked to give up their work for one that does not open.
void Files::open(const std::string& path_or_name) {
  if (open_table && is_table(path_or_name)) return open_table(path_or_name);
  const auto load = [this, path_or_name] {
    if (const auto opened = read(path_or_name)) take(*opened);
  };
  editor_.keep_slide();
  if (!has_unsaved_work() || read(path_or_name)) after_asking(load);
}

void Files::open(const scene::Document& document, const Then& then) {
  after_asking([this, document, then] {
    take({document, std::nullopt});
    then();
  });
}

void Files::take(const Opened& opened) {
  editor_.load(opened.first, opened.second);
  editor_.inspecting = false;
  editor_.viewer.tool = "Grab";
  follow_file();
}

void Files::save(const Then& then) {
  const std::optional<fs::path> path = document_.path();
  if (!path) return save_as(then);
  const std::optional<std::uint64_t> now = fingerprint_of(*path);
  if (!now || now == on_disk_) return write(*path, then);
  question_ = {"The file has changed",
               name_of(*path) + " was changed by another program. Saving here would replace those changes.",
               {{"Save as...", "Keep both versions", [this, then] { save_as(then); }},
                {"Replace", "Replace the file with the scene as it is here",
                 [this, path, then] { write(*path, then); }},
                {"Cancel", "Save nothing", {}}}};
}

void Files::save_as(const Then& then) {
  const fs::path suggested = base::to_path(document_.document().file()).stem() += ".toml";
  browser_.show({.title = "Save the scene",
                 .saving = true,
                 .extension = ".toml",
                 .start = document_.path().value_or(suggested),
                 .chosen = [this, then](const fs::path& path) { write(fs::absolute(path), then); }});
}

void Files::close() {
  after_asking([this] {
    if (recovery_) recovery_->discard();
    recovery_.reset();
    closed_ = true;
  });
}

void Files::draw_recent() {
  if (ImGui::IsWindowAppearing() && folder_) recent_ = recent_files(*folder_);
  if (recent_.empty()) menu_item("No files yet", {}, {}, false, false);
  for (const fs::path& path : recent_) {
    ImGui::PushID(&path);
    if (menu_item(name_of(path), base::to_utf8(path), name_of(path.parent_path()))) open(base::to_utf8(path));
    ImGui::PopID();
  }
}

void Files::update() {
  if (watcher_.take_change()) reload();
  // A drag changes something in every frame; its end is soon enough.
  if (recovery_ && editor_.run.shows_last_load() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
    keep_safety_copy();
}

void Files::keep_safety_copy() {
  constexpr double seconds_between_keys = 0.5;  // Typing is not written out letter by letter.
  const scene::Document& written = document_.document();
  Kept now{document_.version(), editor_.settings(written.scene().view)};
  place_camera(now.settings.view, camera_place(written.scene().view));
  for (const Unfinished& draft : editor_.parts.drafts)
    std::ranges::copy(draft.typed(), std::back_inserter(now.typed[draft.name]));
  if (now == kept_ || (ImGui::GetIO().WantTextInput && ImGui::GetTime() < kept_at_ + seconds_between_keys))
    return;
  kept_ = now;
  kept_at_ = ImGui::GetTime();

  UnsavedWork work{written.text(), document_.path(), on_disk_};
  try {
    scene::Draft draft(editor_.text_with_settings());
    for (const Unfinished& each : editor_.parts.drafts) {
      if (each.finish) each.finish(draft);
    }
    work.text = sim::checked_document(draft.text(), written.file()).text();

  } catch (const std::exception&) {
    work.text = written.text();  // The settings do not fit the scene, which is kept without them.
  }
  for (const Unfinished& draft : editor_.parts.drafts) {
    if (draft.restore) work.unfinished[draft.name] = draft.typed();
  }
  // Playing with a built-in scene is not work, but setting up one's own file is.
  const bool set_up = work.path && work.text != written.text();
  if (!editor_.unsaved() && drafts().empty() && !set_up) {
    recovery_->discard();
  } else if (!recovery_->keep(work) && !std::exchange(warned_, true)) {
    editor_.notices.notify(
        "No safety copy of your changes can be kept in " + base::to_utf8(*folder_) + ". Save often.",
        Tone::error);
  }
}

void Files::draw_question() {
  if (!question_) return;
  bool open = true;
  Then chosen;
  if (begin_dialog(question_->title, open, {460, 0})) {
    paragraph(question_->text);
    ImGui::Dummy({0, px(6)});
    const float width = share_of_line(static_cast<int>(question_->answers.size()));
    for (const Question::Answer& answer : question_->answers) {
      const bool first = &answer == question_->answers.data();
      if (!first) ImGui::SameLine();
      const bool by_default = first && !ImGui::GetIO().NavVisible &&
                              ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::IsWindowAppearing();
      if (!button(answer.label, answer.tooltip, {.width = width, .on = first}) && !by_default) continue;
      chosen = answer.then;
      open = false;
    }
    if (!open) ImGui::CloseCurrentPopup();
    end_dialog();
  }
  if (!open) question_.reset();
  if (chosen) chosen();
}

std::optional<Files::Opened> Files::read(const std::string& path_or_name) {
  try {
    const fs::path path = base::to_path(path_or_name);
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return {{sim::open_scene(path_or_name), std::nullopt}};
    return {{sim::checked_document(base::read_file(path_or_name), path_or_name), fs::absolute(path)}};
  } catch (const std::exception& error) {
    editor_.notices.notify(error.what(), Tone::error);
    return std::nullopt;
  }
}

void Files::follow_file() {
  const std::optional<fs::path>& path = document_.path();
  watcher_.watch(path);
  on_disk_ = path ? fingerprint_of(*path) : std::nullopt;
  if (path && folder_) note_recent_file(*folder_, path->lexically_normal());
}

std::string Files::drafts() const {
  std::vector<std::string> all;
  for (const Unfinished& draft : editor_.parts.drafts) {
    if (!draft.words.empty() && !draft.typed().empty()) all.push_back(draft.words);
  }
  return base::join(all, " and ");
}

void Files::after_asking(const Then& then) {
  editor_.keep_slide();
  if (drafts().empty()) return after_saving(then);
  question_ = {"Leave this behind?",
               "The scene does not yet hold " + drafts() + ".",
               {{"Go back", "Finish it first", {}},
                {"Leave it", "Go on, and lose what was typed", [this, then] { after_saving(then); }}}};
}

void Files::after_saving(const Then& then) {
  if (!editor_.unsaved()) return then();
  const std::string name = document_.path() ? name_of(*document_.path()) : "This scene";
  question_ = {"Save your changes?",
               name + " has changes that are not saved.",
               {{"Save", "Save the scene, then go on", [this, then] { save(then); }},
                {"Don't save", "Go on, and lose the changes", then},
                {"Cancel", "Go back to the scene", {}}}};
}

void Files::write(const fs::path& path, const Then& then) {
  try {
    const scene::Document& current = document_.document();
    scene::Draft draft(editor_.text_with_settings());
    if (current.scene().title == "Untitled") draft.set({"title"}, scene::Value::text(name_of(path.stem())));
    const scene::Document written = sim::checked_document(draft.text(), base::to_utf8(path));
    base::write_file(base::to_utf8(path), written.text());
    document_.mark_saved(path, written);
  } catch (const std::exception& error) {
    editor_.notices.notify(
        std::string("Not saved. ") + error.what() +
            "\nYour scene is still open, and the file is as it was. Save As can put it elsewhere.",
        Tone::error);
    return;
  }
  follow_file();
  if (drafts().empty()) {
    editor_.notices.notify("Saved " + name_of(path));
  } else {
    editor_.notices.notify("Saved " + name_of(path) + ", but without " + drafts() + ".", Tone::error);
  }
  if (then) then();
}

void Files::reload() {
  const fs::path path = document_.path().value();
  const std::optional<std::uint64_t> now = fingerprint_of(path);
  if (!now || now == on_disk_) return;
  editor_.keep_slide();
  if (editor_.unsaved() || !drafts().empty()) {
    editor_.notices.notify(name_of(path) + " has changed on disk, but was not reloaded, to keep " +
                               (editor_.unsaved() ? "your unsaved edits" : drafts()) +
                               ". File > Reload asks first.",
                           Tone::error);
    return;
  }
  const auto opened = read(base::to_utf8(path));
  if (!opened) return;
  const bool same_view = opened->first.scene().view == document_.document().scene().view && !editor_.slide;
  const bool playing = editor_.run.playing();
  editor_.load(opened->first, path, same_view ? std::optional(editor_.viewer.view) : std::nullopt);
  editor_.run.play(playing);
  on_disk_ = now;
  std::erase_if(editor_.notices.list, [](const Notice& notice) { return notice.tone == Tone::error; });
  editor_.notices.notify("Reloaded " + name_of(path));
}

void Files::offer_recovery() {
  left_behind_ = Recovery::left_behind(*folder_);
  const std::optional<UnsavedWork> work = left_behind_ ? left_behind_->read() : std::nullopt;
  if (!work) return;
  const std::string name = work->path ? name_of(*work->path) : "a new scene";
  question_ = {"Recover your work?",
               "Phasebox ended with unsaved changes to " + name + ".",
               {{"Recover", "Open the scene as you left it", [this, work] { recover(*work); }},
                {"Discard", "Delete the changes for good", [this] { left_behind_->discard(); }},
                {"Not now", "Ask again at the next start", {}}}};
}

void Files::recover(const UnsavedWork& work) {
  try {
    editor_.load(sim::checked_document(work.text, work.path ? base::to_utf8(*work.path) : "untitled"),
                 work.path);
  } catch (const scene::Error& error) {
    editor_.notices.notify(error.what(), Tone::error);
    return;
  }
  document_.mark_unsaved();
  for (const Unfinished& draft : editor_.parts.drafts) {
    const auto typed = work.unfinished.find(draft.name);
    if (typed != work.unfinished.end() && draft.restore) draft.restore(typed->second);
  }
  recovery_ = std::exchange(left_behind_, std::nullopt);
  follow_file();
  if (!on_disk_ || on_disk_ == work.fingerprint) return;
  on_disk_ = work.fingerprint;
  editor_.notices.notify(
      name_of(work.path.value()) + " has changed since these edits were made. Save will ask which to keep.",
      Tone::error);
}

void install_files(Files& files, Editor& editor) {
  editor.parts.each_frame.emplace_back([&files] { files.update(); });
  editor.parts.panels.push_back(
      {.name = "Question", .place = Place::dialog, .draw = [&files] { files.draw_question(); }});

  const auto add = [&](Action action) {
    action.menu = Menu::file;
    editor.parts.actions.push_back(std::move(action));
  };
  add({.name = "New",
       .shortcut = ImGuiMod_Ctrl | ImGuiKey_N,
       .tooltip = "Start from an empty scene",
       .run = [&files] { files.create(); }});
  add({.name = "Open...",
       .shortcut = ImGuiMod_Ctrl | ImGuiKey_O,
       .tooltip = "Open a scene file",
       .run = [&files] { files.choose_and_open(); }});
  add({.name = "Open recent", .submenu = [&files] { files.draw_recent(); }});
  add({.name = "Reload",
       .tooltip = "Read the scene's file again",
       .enabled = [&editor] { return editor.document.path().has_value(); },
       .run = [&] { files.open(base::to_utf8(*editor.document.path())); }});
  add({.name = "Save",
       .group = 1,
       .shortcut = ImGuiMod_Ctrl | ImGuiKey_S,
       .tooltip = "Write the scene to its file, with the present methods, sliders and camera",
       .run = [&files] { files.save({}); }});
  add({.name = "Save as...",
       .group = 1,
       .shortcut = ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S,
       .tooltip = "Write the scene to another file",
       .run = [&files] { files.save_as({}); }});
}

}  // namespace phasebox::ui
