#pragma once

// File > Check my program: a table becomes a lane, and a side panel gives the verdict on it.

#include "ui/editor/files.hpp"

namespace phasebox::ui {

void install_check(Editor& editor, Files& files, FileBrowser& browser);

}  // namespace phasebox::ui
