#pragma once

#include <filesystem>
#include <string>

#include "contest.hpp"

namespace phasebox::bench {

bool succeeds(const std::string& command);

/// A peer that is a program of its own, with a folder to work in. Each turn starts it afresh, and counts only
/// the time that it reports for its stepping loop.
class ProgramPeer : public Contestant {
 public:
  ProgramPeer();
  ~ProgramPeer() override;

  /// From the file `positions`, each of whose lines of three numbers is one.
  std::vector<Vec3> positions() override;

 protected:
  std::filesystem::path file(const char* name) const { return folder_ / name; }

  /// Runs it in the folder, and returns what it prints. Throws if it fails.
  std::string run(const std::string& command) const;

  /// The rest of the first line that holds the label.
  static std::string after(std::string_view label, const std::string& output);

 private:
  std::filesystem::path folder_;
};

}  // namespace phasebox::bench
