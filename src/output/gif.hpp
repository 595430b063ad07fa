#pragma once

#include <memory>
#include <string>

#include "output/image.hpp"

namespace phasebox::output {

/// An animated GIF that loops for ever. Each frame stores only the pixels that changed, in a palette of its
/// own.
class GifEncoder {
 public:
  GifEncoder(int width, int height);
  ~GifEncoder();

  /// The frame must have the animation's size. It is shown for this many hundredths of a second.
  void add(const Image& frame, int hundredths);

  /// The bytes of the file. No frame can be added afterwards.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace phasebox::output
