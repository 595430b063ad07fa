#include "ui/share.hpp"

#include <imgui_internal.h>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "share/html.hpp"
#include "sim/open.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

class ShareDialog {
 public:
  ShareDialog(Editor& editor, FileBrowser& browser, const Settings& settings, Sharing& sharing)
      : editor_(editor), browser_(browser), settings_(settings), sharing_(sharing) {}

  void show() {
    attempt([this] {
      take_scene();
      recall_site();
      spell_link();
      copied_ = {};
      open_ = true;
    });
  }

  void leave_frame() {
    attempt([this] {
      take_scene();
      // The same page, wherever it is.
      ImGui::GetPlatformIO().Platform_OpenInShellFn(GImGui, fragment_of(link_).c_str());
    });
  }

  void draw() {
    if (!begin_dialog("Share", open_, {560, 0})) return;
    {
      const Named named("Share");
      note("The scene as it now stands, with its methods, sliders and camera. Nothing is uploaded.");
      draw_link();
      heading("A whole lecture");
      note(
          "One HTML file for a course site. It holds the program, this scene, and those that its slides "
          "show.");
      if (button("Save as a web page...", "It works offline, too", {.width = -1}))
        attempt([this] { save_page(); });
    }
    if (!open_) ImGui::CloseCurrentPopup();
    end_dialog();
  }

 private:
  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& error) {
      editor_.notices.notify(std::string("Not shared: ") + error.what(), Tone::error);
    }
  }

  const scene::Document& document() const { return editor_.document.document(); }

  void take_scene() {
    link_ = share::link_to(sim::checked_document(editor_.text_with_settings(), document().file()));
    if (editor_.slide) link_.slide = *editor_.slide + 1;
    if (!settings_.dark) link_.dark = false;
  }

  std::string site_file() const { return base::to_utf8(sharing_.folder.value() / "site.txt"); }

  void recall_site() {
    std::error_code ignored;
    if (sharing_.folder && std::filesystem::exists(base::to_path(site_file()), ignored))
      sharing_.site = base::read_file(site_file());
  }

  void remember_site() const {
    if (!sharing_.folder) return;
    std::filesystem::create_directories(*sharing_.folder);
    base::write_file(site_file(), sharing_.site);
  }

  void spell_link() {
    address_.clear();
    problem_.clear();
    try {
      share::check_size(document().scene());
      share::check_size(link_);
      address_ = address_of(link_, sharing_.site);
    } catch (const share::BadLink& error) {
      problem_ = error.what();
    }
  }

  void draw_link() {
    heading("A link, to the page at");
    if (text_field("Site", sharing_.site, "Where phasebox.html is: your own copy, or any other",
                   {.hint = "https://example.edu/phasebox.html"})
            .changed) {
      spell_link();
      copied_ = {};
    }
    if (!problem_.empty()) {
      paragraph(problem_, Font::small, theme().danger);
    } else if (address_.starts_with('#')) {
      paragraph("With no address, you get only the part from # on.", Font::small, theme().warning);
    } else {
      note("The link has " + base::format_count(address_.size()) + " characters." +
           (address_.size() > 2000 ? " Some chat programs cut one so long." : ""));
    }
    const float width = share_of_line(2);
    if (copy_button("Copy the link", "To send, or to put in an assignment", width))
      ImGui::SetClipboardText(address_.c_str());
    ImGui::SameLine();
    if (copy_button("Copy frame code", "HTML that shows the scene inside a course page", width))
      ImGui::SetClipboardText(frame_code(link_, sharing_.site, document().scene().title).c_str());
  }

  bool copy_button(std::string_view label, std::string_view tip, float width) {
    if (!button(label, tip,
                {.width = width,
                 .on = true,
                 .enabled = problem_.empty(),
                 .shown = copied_ == label ? "✓ Copied" : ""}))
      return false;
    copied_ = label;
    attempt([this] { remember_site(); });
    return true;
  }

  void save_page() {
    open_ = false;
    share::Link link = link_;
    link.slide.reset();  // A lecture starts at its beginning.
    browser_.show({.title = "Save the web page",
                   .saving = true,
                   .extension = ".html",
                   .start = base::to_path(document().file()).stem() += ".html",
                   .chosen = [this, page = page_with(sharing_.page(), link, document().scene().title)](
                                 const std::filesystem::path& path) {
                     attempt([&] {
                       base::write_file(base::to_utf8(path), page);
                       editor_.notices.notify("Saved " + base::to_utf8(path));
                     });
                   }});
  }

  Editor& editor_;
  FileBrowser& browser_;
  const Settings& settings_;
  Sharing& sharing_;
  bool open_ = false;
  share::Link link_;
  std::string address_;
  std::string problem_;      ///< Why there can be no link.
  std::string_view copied_;  ///< The button that was last pressed.
};

}  // namespace

void install_share(Editor& editor, FileBrowser& browser, const Settings& settings, Sharing& sharing) {
  Parts& parts = editor.parts;
  auto& dialog = parts.keep<ShareDialog>(editor, browser, settings, sharing);
  parts.panels.push_back({.name = "Share", .place = Place::dialog, .draw = [&dialog] { dialog.draw(); }});
  parts.actions.push_back({.name = "Share...",
                           .menu = Menu::file,
                           .group = 2,
                           .tooltip = "Make a link, the code for a frame, or a web page of this scene",
                           .run = [&dialog] { dialog.show(); }});
  parts.actions.push_back({.name = "Open in Phasebox",
                           .tooltip = "Go on with this scene in the whole program, in a new tab",
                           .enabled = [&editor] { return editor.viewer.embedded; },
                           .run = [&dialog] { dialog.leave_frame(); }});
}

}  // namespace phasebox::ui
