// Puts slider moves and changes of method into the document's undo history, in their turn among the edits.

#include <memory>

#include "ui/editor/editor.hpp"

namespace phasebox::ui {
namespace {

class SettingUndo {
 public:
  explicit SettingUndo(Editor& editor) : run_(editor.run), document_(editor.document) {}

  void update() {
    // Another slide has other lanes, to which the old entries do not apply.
    if (std::exchange(loads_, run_.loads()) != run_.loads()) {
      document_.forget_side_effects();
      restored_.reset();
    }
    for (const sim::Setup& before : run_.take_gestures()) {
      restored_.reset();
      document_.add_entry("Change a setting",
                          [this, other = std::make_shared<sim::Setup>(before)] { swap_with(*other); });
    }
  }

 private:
  void swap_with(sim::Setup& other) {
    sim::Setup present = restored_.value_or(run_.frame().setup);
    restored_ = other;
    run_.restore(std::exchange(other, std::move(present)));
  }

  Run& run_;
  OpenDocument& document_;
  std::uint64_t loads_ = 0;
  std::optional<sim::Setup> restored_;  ///< By the last undo or redo, which the frame may not show yet.
};

}  // namespace

void install_setting_undo(Editor& editor) {
  auto& undo = editor.parts.keep<SettingUndo>(editor);
  editor.parts.each_frame.emplace_back([&undo] { undo.update(); });
}

}  // namespace phasebox::ui
