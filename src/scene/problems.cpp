#include "scene/problems.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scene/limits.hpp"

namespace phasebox::scene {
namespace {

std::string describe(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) {
    if (!text.empty()) text += '\n';
    text += base::printable(problem.file);
    if (problem.line > 0) text += ":" + std::to_string(problem.line);
    text += (problem.file.empty() && problem.line == 0 ? "" : ": ") + problem.message;
  }
  return text;
}

}  // namespace

Error::Error(std::vector<Problem> problems)
    : std::runtime_error(describe(problems)), problems_(std::move(problems)) {}

void Problems::add(int line, std::string message) {
  ++count_;
  if (!found_.empty() && found_.back().line == line && found_.back().message == message) return;
  found_.push_back({file_, line, std::move(message)});
  if (found_.size() >= limits::problems) stop(0, "there are more problems; mend these first");
}

void Problems::stop(int line, std::string message) {
  found_.push_back({file_, line, std::move(message)});
  throw_all();
}

void Problems::throw_if_any() {
  if (!found_.empty()) throw_all();
}

void Problems::throw_all() {
  std::ranges::stable_sort(found_, {}, [](const Problem& p) { return std::pair(p.line == 0, p.line); });
  throw Error(std::move(found_));
}

}  // namespace phasebox::scene
