#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace phasebox::ui {

/// A value that the window draws from, and that a control may replace in mid-frame. It is never changed in
/// place, and one that was replaced lives on until the next frame. So a reference to it, or into it, is good
/// for the whole frame, whatever is clicked meanwhile.
template <class T>
class Steady {
 public:
  Steady() = default;
  explicit Steady(T value) { replace(std::move(value)); }

  explicit operator bool() const { return present_ != nullptr; }
  const T& operator*() const { return *present_; }
  const T* operator->() const { return present_.get(); }

  void replace(T value) {
    reset();
    present_ = std::make_shared<const T>(std::move(value));
  }
  void reset() {
    if (present_) replaced_.push_back(std::exchange(present_, nullptr));
  }
  /// Call before anything of a frame is drawn.
  void begin_frame() { replaced_.clear(); }

 private:
  std::shared_ptr<const T> present_;
  std::vector<std::shared_ptr<const T>> replaced_;
};

}  // namespace phasebox::ui
