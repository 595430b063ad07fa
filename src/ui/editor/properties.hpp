#pragma once

// The keys of each kind of table, as the inspector offers them, and the form that edits them.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ui/editor/editor.hpp"

namespace phasebox::ui {

enum class Input {
  number,  ///< Or an expression.
  vector,
  pair,
  end,  ///< A particle's name or a point.
  flag,
  choice,
  name,  ///< A thing's or a parameter's, which the rest of the scene follows.
  words,
  prose,
  expression,
  lines,  ///< A list of expressions, one a line.
  names,  ///< A list of names with commas between them.
  points,
};

struct Property {
  const char* key;
  const char* label;
  Input input;
  const char* fallback;  ///< What it is when the file does not say.
  const char* tooltip;
  std::span<const std::string_view> choices = {};
};

std::vector<Property> properties_of(const scene::Scene& scene, scene::Thing thing);

/// For "" (the file itself), "world", "contacts", "flow", "parameter" and "slide".
std::vector<Property> properties_of(std::string_view table);

/// Draws properties as fields. What is typed reaches the scene when the field is left, and only if it is
/// valid; until then its mistake is shown.
class Form {
 public:
  explicit Form(Editor& editor) : editor_(editor) {}

  /// Shows the first table's values, and changes all of the tables.
  void draw(std::span<const Property> properties, const std::vector<scene::Path>& tables);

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

  void draw_switch(const Property& property, const std::vector<scene::Path>& tables);
  OpenDocument::Refusal draw_field(const Property& property, const std::vector<scene::Path>& tables,
                                   std::size_t part, float width);

  Editor& editor_;
  std::map<ImGuiID, Typing> typing_;
};

}  // namespace phasebox::ui
