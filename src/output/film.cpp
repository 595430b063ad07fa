#include "output/film.hpp"

#include <algorithm>
#include <cmath>

namespace phasebox::output {
namespace {

/// A GIF counts in hundredths of a second, and browsers slow down anything under two of them.
int delay_for(int frames_per_second) {
  return std::max(2, static_cast<int>(std::lround(100.0 / frames_per_second)));
}

int frames_for(double seconds, int hundredths) {
  return 1 +
         static_cast<int>(std::clamp(std::round(seconds * 100 / hundredths), 1.0, Film::most_frames - 1.0));
}

}  // namespace

Film::Film(const FilmOptions& options)
    : gif_(options.width, options.height),
      start_(options.start),
      until_(options.until),
      hundredths_(delay_for(options.frames_per_second)),
      frames_(frames_for((options.until - options.start) / options.speed, hundredths_)) {}

double Film::next_time() const {
  return std::lerp(start_, until_, static_cast<double>(taken_) / (frames_ - 1));
}

void Film::add(const Image& frame) {
  ++taken_;
  // The result stays up for a moment before the loop starts again.
  gif_.add(frame, finished() ? 150 : hundredths_);
}

}  // namespace phasebox::output
