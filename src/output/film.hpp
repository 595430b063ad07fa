#pragma once

#include "output/gif.hpp"

namespace phasebox::output {

struct FilmOptions {
  int width = 640;
  int height = 360;
  double until = 1;
  double speed = 1;  ///< The scene's seconds to one of the viewer's.
  int frames_per_second = 25;
  double start = 0;
};

/// An animated GIF of a run, made by asking for the scene at one time after another.
class Film {
 public:
  /// A film that would be longer plays faster instead.
  static constexpr int most_frames = 1500;

  explicit Film(const FilmOptions& options);

  bool finished() const { return taken_ == frames_; }
  double share_done() const { return static_cast<double>(taken_) / frames_; }

  /// The scene's time that the next frame must show. The first is `start` and the last is `until`.
  double next_time() const;
  void add(const Image& frame);

  /// The bytes of the file.
  std::string finish() { return gif_.finish(); }

 private:
  GifEncoder gif_;
  double start_;
  double until_;
  int hundredths_;
  int frames_;
  int taken_ = 0;
};

}  // namespace phasebox::output
