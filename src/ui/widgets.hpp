#pragma once

// The window's controls. Labels are shown as they are, `##` and `%` included, and every control takes a
// tooltip. A control can be found by its label, which is how the tests find it; see Named.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/theme.hpp"

namespace phasebox::ui {

/// While it lives, controls have ids of their own and are found as "PREFIX/label".
class Named {
 public:
  explicit Named(std::string_view prefix);
  Named(const Named&) = delete;
  Named& operator=(const Named&) = delete;
  ~Named();

 private:
  std::size_t outer_length_;
};

/// Makes the last Dear ImGui item, or a part of the window, findable. The controls below do it themselves.
void name_item(std::string_view name);
void name_area(std::string_view name, Rect area);

/// A Dear ImGui id for any text.
int id_of(std::string_view label);
Rect item_area();

/// A named, undrawn button, from which other controls are made.
bool hot_area(std::string_view label, glm::vec2 size, std::string_view tip);

/// For the last item.
void tooltip(std::string_view text);

/// Wrapped text. A colour of 0 is the theme's.
void paragraph(std::string_view text, Font font = Font::body, Color color = 0);
void note(std::string_view text);

/// A section's small capital heading, with room above it.
void heading(std::string_view text);

/// Equations, one a line. One that is too long breaks between its terms.
void formula(std::string_view text, Font font, Color color);

/// The heading of a section that a click folds and unfolds, with a word on what it holds. Returns `unfolded`.
bool fold(std::string_view title, std::string_view summary, bool& unfolded);

/// A tinted box with a coloured title, as wide as the panel.
void callout(std::string_view title, std::string_view text, Color color);

/// One line, cut short with an ellipsis where it passes `width`.
void draw_text(glm::vec2 at, std::string_view text, Color color, float width = 1e6F);
glm::vec2 text_size(std::string_view text);

struct ButtonOptions {
  float width = 0;  ///< 0 fits the label; negative fills the line.
  bool on = false;
  bool enabled = true;
  bool flat = false;       ///< No background until it is hovered.
  std::string_view shown;  ///< Drawn in place of the label, as an icon is.
};

bool button(std::string_view label, std::string_view tip, const ButtonOptions& options = {});

/// The width of each of `count` controls that share the rest of the line.
float share_of_line(int count);

bool checkbox(std::string_view label, bool& value, std::string_view tip);

/// A row of a menu or a list. Choosing it closes the popup that it is in.
bool menu_item(std::string_view label, std::string_view tip = {}, std::string_view detail = {},
               bool checked = false, bool enabled = true);

/// A popup that hangs from the last item, from when `open` is true. If it is shown, call ImGui::EndPopup.
bool begin_menu(std::string_view name, bool open);
bool menu_is_open(std::string_view name);
/// A popup at the mouse, from a right click on the last item. If it is shown, call ImGui::EndPopup.
bool begin_context_menu(std::string_view name);
void draw_chevron(glm::vec2 center, Color color);

/// A drop-down list as wide as the panel, or as `width`.
bool choice(std::string_view label, std::size_t& index, std::span<const std::string> options,
            std::string_view tip, float width = 0);

struct SliderOptions {
  double min = 0;
  double max = 1;
  bool logarithmic = false;
  std::string_view unit;
  std::optional<double> mark;   ///< A limit shown on the track, such as the largest stable step.
  std::string_view shown;       ///< Drawn in place of the label.
  std::optional<double> was;    ///< The value that the ghost ran with.
  std::optional<double> usual;  ///< What a right click offers to go back to.
  std::string_view zero;        ///< If not empty, the track's left end stands for 0, which is called this.
};

/// A label and a value over a track. Clicking the value, found as "LABEL value", lets one type any number.
bool slider(std::string_view label, double& value, const SliderOptions& options, std::string_view tip);

/// The same without its label and its value.
bool bare_slider(std::string_view label, double& value, const SliderOptions& options, glm::vec2 size,
                 std::string_view tip);

/// A slider's track alone, with its knob a share of the way along. True while it is being moved.
bool track(std::string_view label, float& share, glm::vec2 size, std::string_view tip);
void mark_track(float share, Color color);

/// A mistake in a field's text, and the bytes that hold it.
struct Mistake {
  std::string message;
  std::size_t offset = 0;
  std::size_t length = 0;
};

struct FieldOptions {
  float width = 0;  ///< 0 fills the line.
  int lines = 1;
  Font font = Font::body;
  std::string_view hint;
  std::optional<Mistake> mistake;  ///< Underlined in the text, and explained below it.
  bool wrong = false;              ///< It has a mistake, which the caller explains.
  bool wraps = false;              ///< It is one line, but grows to show all of it.
};

struct FieldResult {
  bool changed = false;
  bool finished = false;  ///< Enter was pressed, or the field was left after a change.
  bool entered = false;   ///< Enter was pressed.
  bool active = false;
};

/// The label is not drawn.
FieldResult text_field(std::string_view label, std::string& text, std::string_view tip,
                       const FieldOptions& options = {});

/// A short piece of a lane's line, with its marker.
void draw_swatch(glm::vec2 left, float width, const LaneLook& look, bool line = true, bool marker = true);

/// A modal box in the middle of the window, shown while `open`; Escape clears `open`. If it returns true,
/// draw the contents and call end_dialog. The size is in design lengths; a height of 0 fits the contents.
bool begin_dialog(std::string_view title, bool& open, glm::vec2 size);
void end_dialog();

/// A large title and a button, "TITLE/Close"; true if that is pressed.
bool title_bar(std::string_view title);

/// A number for people, with at most this many significant digits.
std::string number(double value, int digits = 3);

/// A setting as it was typed, with every digit. One that was worked out, such as pi, is rounded and says so.
std::string setting_text(double value);
/// Reads "0.5", "0,5", "1e-3" or "1/60", in any locale.
std::optional<double> parse_number(std::string_view text);

}  // namespace phasebox::ui
