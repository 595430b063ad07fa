#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace phasebox::scene {

struct Problem {
  std::string file;
  int line = 0;  ///< From 1; 0 if it has no place.
  std::string message;
};

/// Bad input. what() has one `file:line: message` a line.
class Error : public std::runtime_error {
 public:
  explicit Error(std::vector<Problem> problems);
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// Throws std::invalid_argument if the method with this id cannot run the scene. This folder knows no
/// methods.
using MethodCheck = std::function<void(const Scene& scene, std::string_view id)>;

/// A scene file that has been read and found valid. Its text is the truth: saving writes it, and an edit
/// makes a new Document from changed text, so comments, order and expressions survive. Immutable, cheap to
/// copy and safe to share between threads.
class Document {
 public:
  /// Throws Error with all of the text's problems. `file` is the name they are reported under.
  /// A scene with nothing in it is valid here, for an editor to start from. The kinds must outlive it.
  Document(std::string text, std::string file, const Kinds& kinds, const MethodCheck& check_method = {});

  /// Strict TOML in UTF-8, with "\n" between lines, however the file was encoded and typed.
  const std::string& text() const;
  const std::string& file() const;

  /// The scene with the parameters at the file's values.
  const Scene& scene() const;

  /// The scene with some parameters at other values; names it lacks are ignored. Throws Error if that
  /// makes it invalid, as a mass of 0 does.
  Scene scene_with(const ParameterValues& values) const;

  /// The scene that a lane runs: its own parameters win over `values`. Throws Error as scene_with does, and
  /// if they change the number of particles.
  Scene scene_for(const Lane& lane, const ParameterValues& values) const;

  /// The lanes of scene_with(values). A setting that is an expression follows each lane's own parameters.
  std::vector<Lane> lanes_with(const ParameterValues& values) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace phasebox::scene
