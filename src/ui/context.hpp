#pragma once

// Dear ImGui's context, and what this program hangs on it: the theme, the fonts, the renderer and the places
// of the named controls.

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "output/image.hpp"
#include "output/label_places.hpp"
#include "render/renderer.hpp"
#include "render/textured_pass.hpp"
#include "ui/fonts.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

/// Where a named control was drawn.
struct Landmark {
  Rect area;
  Rect clip;  ///< What its panel shows; the control may be scrolled out of it.
};

using Landmarks = std::map<std::string, Landmark, std::less<>>;

class Context {
 public:
  /// With OpenGL it needs a current context. With none, frames can be laid out and take input, but not be
  /// drawn.
  enum class Graphics { opengl, none };

  explicit Context(Graphics graphics = Graphics::opengl);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  static Context& current() { return *static_cast<Context*>(ImGui::GetIO().UserData); }

  /// Makes again all that was on the graphics card, which a browser may take away.
  void renew_graphics();

  /// Starts a Dear ImGui frame, on a display whose size has been set.
  void begin_frame(bool dark, float design_scale);

  /// False while the next frame will differ even without input.
  bool settled() const;

  /// Puts one of our own pictures into a draw list, at its present place in the order.
  void submit(ImDrawList& list, render::Picture picture);

  /// Draws onto the bound framebuffer.
  void draw(ImDrawData& data);
  output::Image capture(ImDrawData& data);

  const Theme* theme = nullptr;
  float scale = 1;
  Fonts fonts;

  std::string name_prefix;
  Landmarks landmarks;
  bool keep_landmarks = false;

  /// The slider that is being dragged or typed into; there is one at most.
  struct {
    ImGuiID typing = 0;
    bool fresh = false;
    std::string text;
    double sent = 0;
    bool in_table = false;  ///< Each slider takes the next cell.
  } slider;

  /// The text field in which Enter was last pressed. One with a mistake takes the keyboard back, which
  /// Dear ImGui needs a frame or two to hand over.
  struct {
    ImGuiID id = 0;
    int frame = 0;
    int keeps_keys_until = 0;
  } entered;

  std::map<ImGuiID, output::LabelMemory> labels;

 private:
  struct Submitted {
    Context* context;
    render::Picture picture;
  };

  std::optional<render::Renderer> renderer_;
  std::optional<render::TexturedPass> textured_;
  render::Surface surface_;
  std::deque<Submitted> submitted_;
};

/// Sets Dear ImGui's style from the current theme and scale.
void apply_style();

const Theme& theme_for(bool dark);

}  // namespace phasebox::ui
