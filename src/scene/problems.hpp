#pragma once

#include <string>
#include <vector>

#include "scene/document.hpp"

namespace phasebox::scene {

/// Collects what is wrong with one file, so that all of it can be reported at once.
class Problems {
 public:
  explicit Problems(std::string file) : file_(std::move(file)) {}

  /// Throws Error once there are too many to read.
  void add(int line, std::string message);

  /// Adds one after which reading cannot go on, and throws Error.
  [[noreturn]] void stop(int line, std::string message);

  void throw_if_any();
  /// For a value that is wrong in a way that has been reported already.
  void count_again() { ++count_; }

  /// It rises with every wrong value, so that a table can tell whether all of its own are sound.
  std::size_t count() const { return count_; }

 private:
  [[noreturn]] void throw_all();

  std::string file_;
  std::vector<Problem> found_;
  std::size_t count_ = 0;
};

}  // namespace phasebox::scene
