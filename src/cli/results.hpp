#pragma once

// What the commands that run lanes have in common.

#include <optional>

#include "base/file.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "step/lane.hpp"

namespace phasebox::cli {

std::string_view word_for(step::Status status);
std::string_view word_for(step::EventKind kind);

Json sentences_json(const std::vector<std::string>& sentences);

std::vector<std::string> warnings_of(step::Lane& lane);

/// Writes a lane's warnings to standard error.
void warn(Host& host, const scene::Lane& lane, const std::vector<std::string>& warnings);

Option csv_option(std::string what);

/// Where --csv leads: to a file that appears when it is whole, to standard output for "-", or nowhere.
class CsvOutput {
 public:
  CsvOutput(const Arguments& arguments, Host& host);

  bool wanted() const { return file_ || stream_ != nullptr; }
  /// If so, nothing else may be printed.
  bool is_standard_output() const { return stream_ != nullptr; }

  void write(std::string_view text);
  void finish();

 private:
  std::optional<base::AtomicFile> file_;
  std::ostream* stream_ = nullptr;
};

}  // namespace phasebox::cli
