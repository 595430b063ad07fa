#pragma once

#include "ui/editor/editor.hpp"
#include "ui/editor/files.hpp"

namespace phasebox::ui {

/// Walks through the open scene's slides. Before the first comes the scene as it is, as a title page.
class SlideShow {
 public:
  SlideShow(Editor& editor, Files& files);
  SlideShow(const SlideShow&) = delete;
  SlideShow& operator=(const SlideShow&) = delete;
  ~SlideShow() = default;

  /// Runs the slide from t = 0; none is the title page.
  void show(std::optional<std::size_t> index);
  /// Gives the slide that is shown the methods, plots and curves that were chosen on it; while `editing`, the
  /// sliders and the camera too. What is tried out in front of a class is not kept.
  void keep_changes();
  /// The sliders, lanes and camera, for the slide that is shown.
  scene::Settings settings() const;

  /// What a clicker's buttons do. An answer is a stop of its own, and after the last slide comes the next
  /// lesson.
  void forward();
  void back();
  bool can_go_forward() const;

  /// Picks one of the slide's choices, which shows the answer.
  void choose(std::size_t choice);
  std::optional<std::size_t> chosen() const { return chosen_; }

  const std::vector<scene::Slide>& slides() const { return editor_.document.document().scene().slides; }
  const scene::Slide* current() const;
  bool answer_hidden() const;

  /// The scene that the slide speaks of: the open one, or the one that it names.
  const scene::Document& subject() const { return guest_ ? *guest_ : editor_.document.document(); }
  /// Why the scene that the slide names cannot be shown; else empty.
  const std::string& problem() const { return problem_; }

  /// The title of the lesson that follows, once this one is at its end.
  std::optional<std::string> next_lesson() const;

  /// Before anything of a frame is drawn.
  void begin_frame();

  bool editing = false;  ///< The slide's panel is open.

 private:
  void start(std::optional<std::size_t> index);
  void update();
  void write(scene::Draft& draft, bool everything) const;
  void answer();
  void follow_document();
  std::optional<double> pause() const;
  /// When the run waits for the answer. A pause at the very start is such a wait.
  std::optional<double> asked_at() const;
  double start_time() const;

  Editor& editor_;
  Files& files_;
  bool answered_ = false;
  std::optional<std::size_t> chosen_;
  Steady<scene::Document> guest_;
  std::string guest_name_;
  std::string problem_;
  std::string next_title_;
  std::optional<std::pair<std::uint64_t, std::optional<std::size_t>>>
      followed_;  ///< The version and the slide.
};

/// The card that tells the scene's story, or shows the slide.
void draw_lesson(const Editor& editor, SlideShow& show);

/// The panel that edits the slide being shown, or the scene's drawings, and the actions that open it.
void install_slide_editor(Editor& editor, SlideShow& show);

}  // namespace phasebox::ui
