// The built-in scenes by topic. Each thumbnail is a picture of a real run, made when the gallery is first
// opened.

#include <algorithm>
#include <chrono>
#include <memory>
#include <sstream>

#include "base/text.hpp"
#include "plots/framing.hpp"
#include "scene/markup.hpp"
#include "sim/lecture.hpp"
#include "sim/runner.hpp"
#include "ui/atlas_image.hpp"
#include "ui/editor/files.hpp"
#include "ui/lab/worker.hpp"
#include "ui/lessons/lessons.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/snapshot.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using namespace std::chrono_literals;

constexpr int thumbnail_width = 256;
constexpr int thumbnail_height = 144;

/// Its `about`, for a tooltip. There is no run yet to give its live numbers.
std::string summary_of(const scene::Scene& scene) {
  std::string about = scene.about;
  for (const scene::LiveNumber& number : scene::live_numbers_in(scene.about))
    about.replace(about.find(number.whole), number.whole.size(), "…");
  return scene::without_markup(about);
}

/// The scene a few seconds in; a large one gets as far as it can in a moment.
sim::Frame early_frame(const scene::Document& document) {
  const scene::View& view = document.scene().view;
  const double moment = plots::watched_until(document.scene().start, view, 8);
  return sim::frame_at(sim::Setup(document), moment, 400ms);
}

class Gallery {
 public:
  Gallery(Run& run, Files& files) : run_(run), files_(files), worker_(run.wake) {}

  bool busy() const { return open && worker_.busy(); }

  void draw() {
    if (!open) return;
    if (cards_.empty()) read_scenes();
    make_thumbnails();
    const glm::vec2 screen = vec(ImGui::GetMainViewport()->Size) / px(1);
    if (!begin_dialog("Gallery", open, {std::clamp(screen.x - 80, 480.0F, 1400.0F), screen.y - 70})) return;
    draw_shelves();
    if (!open) ImGui::CloseCurrentPopup();
    end_dialog();
  }

  void draw_menu(std::string_view shelf) {
    if (cards_.empty()) read_scenes();
    for (const Card& card : cards_) {
      const scene::Scene& scene = card.document.scene();
      if (scene.topic != shelf) continue;
      const std::string detail =
          scene.slides.empty() ? card.name : std::to_string(scene.slides.size()) + " slides";
      if (menu_item(scene.title, card.about, detail, card.name == run_.frame().setup.document.file()))
        files_.open(card.name);
    }
  }

  bool open = false;

 private:
  void draw_shelves() {
    const Named named("Gallery");
    if (ImGui::IsWindowAppearing()) {
      search_.clear();
      // On a phone the keyboard would hide the cards.
      if (ImGui::GetIO().MouseSource != ImGuiMouseSource_TouchScreen) ImGui::SetKeyboardFocusHere();
    }
    const bool entered =
        text_field("Search", search_, "Words of a scene's title or text; Enter opens the first match",
                   {.hint = "Search"})
            .entered;

    ImGui::BeginChild("cards", {0, 0}, ImGuiChildFlags_NavFlattened);
    const int columns = std::max(2, static_cast<int>(ImGui::GetContentRegionAvail().x / px(190)));
    const float width = share_of_line(columns);
    std::optional<std::string> shelf;
    int column = 0;
    for (Card& card : cards_) {
      card.seen = false;
      if (!matches(card)) continue;
      if (shelf != card.document.scene().topic) {
        shelf = card.document.scene().topic;
        heading(*shelf);
        column = 0;
      }
      if (column++ % columns != 0) ImGui::SameLine();
      if ((draw_card(card, width) || entered) && open) {
        open = false;
        files_.open(card.name);
      }
    }
    if (!shelf)
      note("Nothing found for " + base::in_quotes(base::trim(search_)) +
           ". Try fewer words, or a method's name.");
    ImGui::EndChild();
  }

  struct Card {
    std::string name;
    scene::Document document;
    std::string about;
    std::unique_ptr<AtlasImage> thumbnail;
    std::optional<bool> dark;  ///< The theme that the thumbnail was made in.
    bool seen = false;
  };

  void read_scenes() {
    for (const scene::Document& document : sim::builtin_course())
      cards_.push_back({document.file(), document, summary_of(document.scene())});
  }

  /// Each word may stand anywhere.
  bool matches(const Card& card) const {
    const scene::Scene& scene = card.document.scene();
    std::string text = card.name + ' ' + scene.title + ' ' + scene.topic + ' ' + scene.about;
    for (const scene::Lane& lane : scene.lanes) text += ' ' + lane.method;
    text = base::lowercase(text);
    std::istringstream words(base::lowercase(search_));
    for (std::string word; words >> word;) {
      if (text.find(word) == std::string::npos) return false;
    }
    return true;
  }

  /// One at a time, and only of the cards in view.
  void make_thumbnails() {
    worker_.collect();
    const auto next = std::find_if(cards_.begin(), cards_.end(),
                                   [](const Card& card) { return card.seen && card.dark != theme().dark; });
    if (worker_.busy() || next == cards_.end()) return;
    next->dark = theme().dark;
    worker_.start([&card = *next](const analysis::Progress&) -> Worker::Delivery {
      return [&card, frame = early_frame(card.document)] { take_picture(card, frame); };
    });
  }

  static void take_picture(Card& card, const sim::Frame& frame) {
    const float sharpness = std::clamp(px(1) * ImGui::GetIO().DisplayFramebufferScale.x, 1.0F, 2.0F);
    const auto sharp = [&](int length) { return static_cast<int>(static_cast<float>(length) * sharpness); };
    card.thumbnail = std::make_unique<AtlasImage>(
        snapshot(frame, card.document.scene().view,
                 {sharp(thumbnail_width), sharp(thumbnail_height), 0.6F * sharpness, false}));
    card.dark = theme().dark;
  }

  static bool draw_card(Card& card, float width) {
    const scene::Scene& scene = card.document.scene();
    const float height = width * thumbnail_height / thumbnail_width;
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    const glm::vec2 size{width, height + px(30)};
    const bool chosen = ImGui::InvisibleButton(card.name.c_str(), im(size), ImGuiButtonFlags_EnableNav);
    name_item(card.name);
    tooltip(scene.title + "\n\n" + card.about);
    card.seen = ImGui::IsItemVisible();
    if (!card.seen) return chosen;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool lit = ImGui::IsItemHovered() || (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible);
    list.AddRectFilled(im(corner), im(corner + size), lit ? theme().hover : theme().card, px(6));
    if (card.thumbnail)
      card.thumbnail->draw({corner, corner + glm::vec2(width, height)}, px(6), ImDrawFlags_RoundCornersTop);
    list.AddRect(im(corner), im(corner + size), lit ? theme().accent : theme().border, px(6));
    const WithFont font(Font::small);
    draw_text(corner + glm::vec2(px(8), height + px(7)), scene.title, theme().text, width - px(16));
    return chosen;
  }

  Run& run_;
  Files& files_;
  std::vector<Card> cards_;
  std::string search_;
  Worker worker_;
};

}  // namespace

void install_gallery(Parts& parts, Run& run, Files& files) {
  auto& gallery = parts.keep<Gallery>(run, files);
  parts.panels.push_back({.name = "Gallery", .place = Place::dialog, .draw = [&gallery] { gallery.draw(); }});
  parts.busy.emplace_back([&gallery] { return gallery.busy(); });
  parts.actions.push_back({.name = "Gallery...",
                           .menu = Menu::scenes,
                           .group = -1,
                           .shortcut = ImGuiMod_Ctrl | ImGuiKey_G,
                           .tooltip = "Browse the built-in scenes and lessons",
                           .run = [&gallery] { gallery.open = true; }});
  for (const std::string_view shelf : sim::course_shelves) {
    parts.actions.push_back({.name = std::string(shelf),
                             .menu = Menu::scenes,
                             .group = 50,
                             .tooltip = "Built-in scenes, in the order to take them",
                             .submenu = [&gallery, shelf] { gallery.draw_menu(shelf); }});
  }
}

}  // namespace phasebox::ui
