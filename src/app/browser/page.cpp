// The program as a web page: the counterpart of app/window.cpp. The page's script, in web/src/, calls
// phasebox_frame, and does for it all that needs the browser.

#include "base/browser/page.hpp"

#include <emscripten.h>
#include <imgui_internal.h>

#include <optional>
#include <string>
#include <utility>

#include "app/browser/glyphs.hpp"
#include "app/browser/input.hpp"
#include "app/browser/opening.hpp"
#include "app/browser/probe.hpp"
#include "app/interface.hpp"
#include "base/path.hpp"
#include "share/html.hpp"
#include "sim/open.hpp"
#include "ui/narration.hpp"

namespace phasebox::app {
namespace {

using emscripten::val;

val host() { return base::page_object("host"); }

Opening opening_at(const std::string& address) {
  return read_opening(address, host()["ownLink"].as<std::string>());
}

void use_browser_clipboard() {
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_GetClipboardTextFn = [](ImGuiContext*) {
    static std::string pasted;
    return (pasted = host().call<std::string>("pasted")).c_str();
  };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
    host().call<void>("copy", std::string(text));
  };
  platform.Platform_OpenInShellFn = [](ImGuiContext*, const char* address) {
    host().call<void>("visit", std::string(address));
    return true;
  };
}

/// No page can close its tab, or have these keys.
void leave_to_browser(std::vector<ui::Action>& actions) {
  std::erase_if(actions, [](const ui::Action& action) { return action.name == "Quit"; });
  for (ui::Action& action : actions) {
    for (const ImGuiKey key : {ImGuiKey_N, ImGuiKey_T, ImGuiKey_W}) {
      if ((action.shortcut & ~ImGuiMod_Shift) == (ImGuiKeyChord{ImGuiMod_Ctrl} | key))
        action.shortcut ^= ImGuiMod_Ctrl | ImGuiMod_Alt;
    }
  }
}

class Page {
 public:
  Page() {
    const auto address = host().call<std::string>("fragment");
    try {
      start(opening_at(address));
    } catch (const std::exception& error) {
      start({sim::open_builtin("spiral"), {.embed = address.find("&embed") != std::string::npos}});
      workspace().run.play(false);
      workspace().notices.notify(error.what(), ui::Tone::error);
    }
  }

  /// Returns how many milliseconds the next can wait.
  double frame() {
    for (val event; !(event = host().call<val>("nextEvent")).isUndefined();) take(event);
    if (graphics_lost_) return -1;
    if (std::exchange(news_, false)) interface_->note_news();
    const val screen = host().call<val>("screen");
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {screen["width"].as<float>(), screen["height"].as<float>()};
    io.DisplayFramebufferScale = {screen["density"].as<float>(), screen["density"].as<float>()};
    // A finger needs larger controls than a mouse, and some room around them.
    const bool fingers = screen["forFingers"].as<bool>();
    ImGui::GetStyle().TouchExtraPadding = {0, fingers ? 4.0F : 0};
    if (interface_->lay_out(fingers ? 1.1F : 1)) interface_->context.draw(*ImGui::GetDrawData());
    input_.follow_popups();
    if (!ImGui::IsAnyMouseDown()) interface_->keep_settings();
    show_status();
    if (std::exchange(probed_, false)) host().call<void>("report", report_on(*interface_));
    return static_cast<double>(interface_->rest().count());
  }

 private:
  ui::Workspace& workspace() { return interface_->workspace; }

  void start(const Opening& opening) {
    // A frame in a course page edits nothing, and looks as its author chose.
    const auto folder = opening.link.embed ? std::nullopt : std::optional(base::to_path("/browser-storage"));
    interface_.emplace(sim::make_setup(opening.document, {}), [this] { wake(); }, folder);
    ImGui::GetIO().ConfigMacOSXBehaviors = host()["apple"].as<bool>();
    use_browser_clipboard();
    interface_->context.fonts.add_last_source = add_browser_glyphs;

    ui::Workspace& ws = workspace();
    leave_to_browser(ws.parts.actions);
    ws.sharing = {.site = host().call<std::string>("site", std::string(PHASEBOX_SITE)),
                  .page = [] { return host().call<std::string>("source"); }};
    ws.browser.system_dialog = [this](const ui::FileRequest& request) {
      chosen_ = request.chosen;
      host().call<void>("chooseFiles", request.extension);
    };
    follow(opening.link);
  }

  void wake() {
    news_ = true;
    base::page_object("scheduler").call<void>("wakeFrame");
  }

  void follow(const share::Link& link) {
    ui::Workspace& ws = workspace();
    ws.viewer.embedded = link.embed;
    ws.settings.dark = link.dark.value_or(ws.settings.dark);
    interface_->forget_changed_settings();
    if (!link.slide) return;
    const std::size_t slides = ws.editor.document.document().scene().slides.size();
    if (*link.slide <= slides) return ws.parts.show_slide(*link.slide - 1);
    ws.notices.notify("This link asks for slide " + std::to_string(*link.slide) + ", but the scene has " +
                          std::to_string(slides) + ".",
                      ui::Tone::error);
  }

  void open_link(const std::string& address) {
    try {
      const Opening opening = opening_at(address);
      workspace().files.open(opening.document, [this, link = opening.link] { follow(link); });
    } catch (const std::exception& error) {
      workspace().notices.notify(error.what(), ui::Tone::error);
    }
  }

  void take(const val& event) {
    const auto kind = event["kind"].as<std::string>();
    const auto text = [&] { return event["text"].as<std::string>(); };
    ui::Workspace& ws = workspace();
    if (kind == "probe") {
      probed_ = interface_->context.keep_landmarks = true;
      if (event["runTo"].isNumber()) run_to(ws.run, event["runTo"].as<double>());
      return;
    }
    interface_->note_input();
    input_.take(event);
    if (kind == "link") ws.parts.after_typing = [this, address = text()] { open_link(address); };
    if (kind == "dropped") ws.parts.after_typing = [&ws, path = text()] { ws.files.open(path); };
    if (kind == "chosen") ws.parts.after_typing = [this, path = text()] { chosen_(base::to_path(path)); };
    if (kind == "problem") ws.notices.notify(text(), ui::Tone::error);
    if (kind == "fullscreen") ws.settings.fullscreen = event["on"].as<bool>();
    if (kind == "graphics") {
      graphics_lost_ = !event["on"].as<bool>();
      if (!graphics_lost_) interface_->context.renew_graphics();
    }
  }

  void show_status() {
    const ui::Workspace& ws = workspace();
    const ImGuiPlatformImeData& caret = GImGui->PlatformImeData;
    val status = val::object();
    status.set("title", share::window_title(ws.files.title()));
    status.set("cursor", ImGui::GetMouseCursor());
    status.set("typing", caret.WantTextInput);
    status.set("caretX", caret.InputPos.x);
    status.set("caretY", caret.InputPos.y);
    status.set("navigating", ImGui::GetIO().NavVisible || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
    status.set("unsaved", ws.files.has_unsaved_work());
    status.set("fullscreen", ws.settings.fullscreen);
    host().call<void>("show", status);

    // A screen reader loses its place in a text that changes with every frame.
    if (ws.run.playing() && Interface::Clock::now() - narrated_ < std::chrono::seconds(1)) return;
    narrated_ = Interface::Clock::now();
    const ui::Narration told = ui::narrate(ws.parts, ws.run, ws.viewer, ws.notices);
    host().call<void>("narrate", ws.files.title(), val::array(told.story), val::array(told.lanes),
                      val::array(told.notices));
  }

  bool news_ = false;
  bool probed_ = false;
  bool graphics_lost_ = false;
  Interface::Clock::time_point narrated_ = Interface::Clock::now() - std::chrono::seconds(1);
  std::function<void(const std::filesystem::path&)> chosen_;
  BrowserInput input_;
  std::optional<Interface> interface_;
};

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE double phasebox_frame() {
  try {
    static Page page;
    return page.frame();
  } catch (const std::bad_alloc&) {
    host().call<void>("fail", std::string("It ran out of memory."));
  } catch (const std::exception& error) {
    host().call<void>("fail", std::string(error.what()));
  }
  return -1;
}

}  // namespace phasebox::app
