#pragma once

#include <string>
#include <vector>

namespace phasebox::ui {

enum class Tone { plain, error };

struct Notice {
  std::string text;
  Tone tone = Tone::plain;
  double seconds_shown = 0;
};

/// The messages over the scene. A plain one fades, and an error stays until it is dismissed.
struct Notices {
  void notify(std::string text, Tone tone = Tone::plain) {
    constexpr std::size_t most = 3;  // More would cover the scene.
    std::erase_if(list, [&](const Notice& notice) { return notice.text == text; });
    if (list.size() == most) list.erase(list.begin());
    list.push_back({std::move(text), tone});
  }

  /// Keeps only those that the user has had no chance to read.
  void forget_shown() {
    std::erase_if(list, [](const Notice& notice) { return notice.seconds_shown > 0; });
  }

  std::vector<Notice> list;
};

}  // namespace phasebox::ui
