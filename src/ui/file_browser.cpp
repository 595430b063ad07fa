#include "ui/file_browser.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "base/path.hpp"
#include "base/text.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> home_folder() {
  for (const char* variable : {"HOME", "USERPROFILE"}) {
    if (auto folder = base::path_in_environment(variable)) return folder;
  }
  return std::nullopt;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Linux desktops give it a name in the user's language, and note that in user-dirs.dirs.
std::optional<fs::path> documents_folder(const fs::path& home) {
  constexpr std::string_view key = "XDG_DOCUMENTS_DIR=\"$HOME/";
  fs::path folder = home / "Documents";
  std::ifstream names(home / ".config" / "user-dirs.dirs");
  for (std::string line; std::getline(names, line);) {
    if (line.starts_with(key))
      folder = home / base::to_path(line.substr(key.size(), line.rfind('"') - key.size()));
  }
  return is_folder(folder) ? std::optional(folder) : std::nullopt;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

void FileBrowser::show(FileRequest request) {
  if (system_dialog && !request.saving) return system_dialog(request);
  request_ = std::move(request);
  open_ = focus_ = true;
  new_folder_.reset();
  documents_ = home_folder() ? documents_folder(*home_folder()) : std::nullopt;
  replacing_.reset();
  const bool file = !request_.start.empty() && !is_folder(request_.start);
  const fs::path start = file ? request_.start.parent_path() : request_.start;
  std::error_code ignored;
  enter(is_folder(start) ? start : is_folder(folder_) ? folder_ : fs::current_path(ignored));
  name_ = file && request_.saving ? base::to_utf8(request_.start.filename()) : "";
}

void FileBrowser::draw() {
  if (!begin_dialog(request_.title, open_, system_dialog ? glm::vec2(560, 0) : glm::vec2(720, 560))) {
    // Only now, since it may open a dialog of its own.
    if (chosen_) std::function(request_.chosen)(*std::exchange(chosen_, std::nullopt));
    return;
  }
  {
    const Named named("Files");
    if (system_dialog) {
      note("It goes where this browser puts its downloads.");
    } else {
      draw_folder_row();
      if (new_folder_) draw_new_folder();
      draw_entries();
    }
    draw_name_row();
  }
  end_dialog();
}

void FileBrowser::enter(const fs::path& folder) {
  std::error_code error;
  fs::path place = fs::absolute(folder, error).lexically_normal();
  if (!place.has_filename()) place = place.parent_path();
  std::vector<Entry> entries;
  for (fs::directory_iterator each(place, error); !error && each != fs::directory_iterator();
       each.increment(error)) {
    const std::string name = base::to_utf8(each->path().filename());
    const bool file = !is_folder(each->path());
    if (name.starts_with('.') || (file && !base::lowercase(name).ends_with(request_.extension))) continue;
    entries.push_back({file, base::lowercase(name), name});
  }
  problem_ = error ? "That folder cannot be read: " + error.message() : "";
  if (error) return;
  std::sort(entries.begin(), entries.end());
  entries_ = std::move(entries);
  folder_ = place;
  folder_text_ = base::to_utf8(folder_);
  replacing_.reset();
}

fs::path FileBrowser::resolved(std::string_view typed) const {
  const std::optional<fs::path> home = home_folder();
  if (home && (typed == "~" || typed.starts_with("~/")))
    return *home / base::to_path(typed.substr(std::min<std::size_t>(2, typed.size())));
  return folder_ / base::to_path(typed);
}

void FileBrowser::accept_download(std::string name) {
  std::ranges::replace(name, '/', '-');
  chosen_ =
      base::to_path(base::lowercase(name).ends_with(request_.extension) ? name : name + request_.extension);
  open_ = false;
}

void FileBrowser::accept() {
  focus_ = true;
  const std::string_view typed = base::trim(name_);
  if (typed.empty()) return;
  if (system_dialog) return accept_download(std::string(typed));
  fs::path path = resolved(typed).lexically_normal();
  if (is_folder(path)) {
    enter(path);
    name_.clear();
    return;
  }
  const bool bare = !base::lowercase(typed).ends_with(request_.extension);
  if (bare && (request_.saving || !is_there(path))) path += request_.extension;
  if (!request_.saving && !is_there(path)) {
    problem_ = "There is no file called " + base::in_quotes(typed) + " here.";
  } else if (!is_folder(path.parent_path())) {
    problem_ = "There is no folder " + base::in_quotes(base::to_utf8(path.parent_path())) + ".";
  } else if (request_.saving && is_there(path) && replacing_ != path) {
    problem_ = base::in_quotes(base::to_utf8(path.filename())) + " exists already. Replace it?";
    replacing_ = path;
  } else {
    folder_ = path.parent_path();
    chosen_ = path;
    open_ = false;
  }
}

void FileBrowser::draw_folder_row() {
  if (button("Up", "Go to the folder that holds this one", {.enabled = folder_.has_relative_path()}))
    enter(folder_.parent_path());
  ImGui::SameLine();
  if (const auto home = home_folder()) {
    if (button("Home", "Go to your own folder")) enter(*home);
    ImGui::SameLine();
  }
  if (documents_) {
    if (button("Documents", "Go to your documents")) enter(*documents_);
    ImGui::SameLine();
  }
  if (request_.saving) {
    if (button("New folder", "Make a folder in this one", {.on = new_folder_.has_value()})) {
      new_folder_ = new_folder_ ? std::nullopt : std::optional<std::string>("");
      focus_ = true;
    }
    ImGui::SameLine();
  }
  if (text_field("Folder", folder_text_, "Type a folder's path and press Enter").entered)
    enter(resolved(folder_text_));
}

void FileBrowser::make_folder() {
  const std::string_view name = base::trim(*new_folder_);
  focus_ = true;
  if (name.empty()) return;
  const fs::path folder = folder_ / base::to_path(name);
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) {
    problem_ = "That folder cannot be made: " + error.message();
    return;
  }
  new_folder_.reset();
  enter(folder);
}

void FileBrowser::draw_new_folder() {
  if (std::exchange(focus_, false)) ImGui::SetKeyboardFocusHere();
  const float side = px(92);
  const float width = ImGui::GetContentRegionAvail().x - side - ImGui::GetStyle().ItemSpacing.x;
  const bool entered =
      text_field("Folder name", *new_folder_, "", {.width = width, .hint = "The new folder's name"}).entered;
  ImGui::SameLine();
  if (button("Create", "Make the folder, and go into it (Enter)", {.width = side}) || entered) make_folder();
}

void FileBrowser::draw_entries() {
  std::optional<Entry> clicked;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().canvas);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(8));
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing() - px(26)},
                    ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_NavFlattened);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  if (entries_.empty())
    note("No folders or " + request_.extension + (request_.extension.empty() ? "" : " ") + "files here.");
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[static_cast<std::size_t>(i)];
      if (menu_item(base::printable(entry.name), {}, entry.file ? "" : "folder",
                    entry.file && entry.name == name_))
        clicked = entry;
    }
  }
  if (clicked && !clicked->file) ImGui::SetScrollY(0);
  ImGui::EndChild();
  if (!clicked) return;
  if (!clicked->file) return enter(folder_ / base::to_path(clicked->name));
  if (std::exchange(name_, clicked->name) == clicked->name) return accept();
  problem_.clear();
  replacing_.reset();
}

void FileBrowser::draw_name_row() {
  {
    const WithFont font(Font::small);
    draw_text(vec(ImGui::GetCursorScreenPos()), problem_, replacing_ ? theme().warning : theme().danger,
              ImGui::GetContentRegionAvail().x);
    ImGui::Dummy({1, ImGui::GetFontSize()});
    name_item(problem_);
  }
  const float side = px(92);
  if (!new_folder_ && std::exchange(focus_, false)) ImGui::SetKeyboardFocusHere();
  const float beside_buttons =
      ImGui::GetContentRegionAvail().x - 2 * (side + ImGui::GetStyle().ItemSpacing.x);
  const bool one_line = beside_buttons > px(200) || !system_dialog;
  const FieldResult field = text_field("Name", name_, system_dialog ? "" : "A file's name, or a whole path",
                                       {.width = one_line ? beside_buttons : 0, .hint = "File name"});
  if (field.changed) {
    problem_.clear();
    replacing_.reset();
  }
  if (one_line) ImGui::SameLine();
  if (button("Cancel", "Close this without choosing (Escape)", {.width = side})) open_ = false;
  ImGui::SameLine();
  const char* verb = replacing_ ? "Replace" : request_.saving ? "Save" : "Open";
  if (button(verb, "Use this file (Enter)", {.width = side, .on = true, .enabled = !name_.empty()}) ||
      field.entered)
    accept();
}

}  // namespace phasebox::ui
