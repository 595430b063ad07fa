#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "ui/editor/editor.hpp"
#include "ui/file_browser.hpp"
#include "ui/settings.hpp"

namespace phasebox::ui {

/// What Share needs of the program around the interface.
struct Sharing {
  std::string site;                             ///< Where links lead, unless the user says otherwise.
  std::function<std::string()> page;            ///< The text of phasebox.html. Throws, saying how to get it.
  std::optional<std::filesystem::path> folder;  ///< Where the user's own site is remembered.
};

/// Adds File > Share, and the way out of a frame into the whole program.
void install_share(Editor& editor, FileBrowser& browser, const Settings& settings, Sharing& sharing);

}  // namespace phasebox::ui
