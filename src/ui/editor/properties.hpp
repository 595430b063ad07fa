#pragma once

// The keys of each kind of table, as the inspector offers them, and the form that edits them.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ui/editor/editor.hpp"

namespace phasebox::ui {

/// Those that apply to this one table, with its name first.
std::vector<scene::Key> keys_of(const scene::Draft& source, scene::Thing thing);

/// For a table that holds elements, and comes once.
std::vector<scene::Key> keys_of(const scene::Scene& scene, std::string_view table);

/// For "" (the file itself), "contacts" and "parameter".
std::vector<scene::Key> keys_of(std::string_view table);

/// Draws keys as fields. What is typed reaches the scene when the field is left, and only if it is
/// valid; until then its mistake is shown.
class Form {
 public:
  explicit Form(Editor& editor);
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  ~Form() = default;

  /// Shows the first table's values, and changes all of the tables.
  void draw(std::span<const scene::Key> keys, const std::vector<scene::Path>& tables);

  /// Call in every frame: it finishes what was being typed into a field that has gone from view.
  void update();

 private:
  struct Typing {
    std::string text;
    OpenDocument::Refusal mistake;
    std::string label;
    OpenDocument::Edit edit;
    std::uint64_t version = 0;
    int frame = 0;
  };

  void draw_switch(const scene::Key& key, const std::vector<scene::Path>& tables);
  void draw_picker(const scene::Key& key, const std::vector<scene::Path>& tables,
                   std::optional<double> number);
  OpenDocument::Refusal draw_field(const scene::Key& key, const std::vector<scene::Path>& tables,
                                   std::size_t part, float width);

  Editor& editor_;
  std::map<ImGuiID, Typing> typing_;
  bool picking_ = false;  ///< A slider or the colour picker is in the middle of a drag.
};

}  // namespace phasebox::ui
