#pragma once

// Setting a lesson's words, with their bold, code and maths (see scene/markup.hpp).

#include <string>
#include <string_view>
#include <vector>

#include "ui/theme.hpp"

namespace phasebox::ui {

/// Letters and rules about a middle line, on which y is 0.
struct TypeBox {
  struct Letters {
    std::string text;
    glm::vec2 at{0};  ///< The middle of their left edge.
    ImFont* face = nullptr;
    float size = 0;
    float slant = 0;  ///< Sideways, for each unit of height.
  };
  struct Rule {
    glm::vec2 from{0};
    glm::vec2 to{0};
  };

  std::vector<Letters> letters;
  std::vector<Rule> rules;
  float width = 0;
  float above = 0;
  float below = 0;

  void place(const TypeBox& other, glm::vec2 at);
  void append(const TypeBox& other) { place(other, {width, 0}); }
};

/// Marked-up text, broken into lines. A formula breaks only if it is wider than a line, and then between
/// terms.
class RichText {
 public:
  RichText(std::string_view markup, Font font, float width);

  glm::vec2 size() const { return {page_.width, page_.below}; }
  void draw(glm::vec2 corner, Color color) const;

 private:
  TypeBox page_;
};

/// As paragraph(). It is found by its words without their marks.
void rich_paragraph(std::string_view markup, Font font = Font::body, Color color = 0);

}  // namespace phasebox::ui
