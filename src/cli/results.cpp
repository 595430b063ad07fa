#include "cli/results.hpp"

#include <ostream>

#include "base/text.hpp"
#include "sim/promises.hpp"
#include "sim/trajectory.hpp"

namespace phasebox::cli {

std::string_view word_for(step::Status status) {
  return std::array{"ok", "diverged", "stalled"}[static_cast<std::size_t>(status)];
}

std::string_view word_for(step::EventKind kind) {
  return std::array{"caution", "wall", "collision"}[static_cast<std::size_t>(kind)];
}

Json sentences_json(const std::vector<std::string>& sentences) {
  return Json::array(sentences, [](const std::string& sentence) { return Json(sentence); });
}

std::vector<std::string> warnings_of(step::Lane& lane) {
  std::vector<std::string> sentences = step::sentences_of(lane.warnings());
  for (const step::Warning& warning : sim::broken_promises(lane)) sentences.push_back(warning.text);
  return sentences;
}

void warn(Host& host, const scene::Lane& lane, const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings)
    host.err << "phasebox: warning: " << base::printable(sim::label_of(lane) + ": " + text) << '\n';
}

Option csv_option(std::string what) { return {"--csv", "FILE", std::move(what) + "; - is standard output"}; }

CsvOutput::CsvOutput(const Arguments& arguments, Host& host) {
  const auto path = arguments.output("--csv");
  if (path == "-") {
    if (arguments.has("--json")) refuse("--csv", "it cannot share standard output with --json; name a file");
    stream_ = &host.out;
  } else if (path) {
    file_.emplace(*path);
  }
}

void CsvOutput::write(std::string_view text) {
  if (file_) file_->write(text);
  if (stream_ != nullptr && !(*stream_ << text)) throw std::runtime_error("cannot write to standard output");
}

void CsvOutput::finish() {
  if (file_) file_->commit();
}

}  // namespace phasebox::cli
