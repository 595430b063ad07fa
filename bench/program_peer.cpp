#include "program_peer.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/file.hpp"

namespace phasebox::bench {

bool succeeds(const std::string& command) {
  return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): the peer is a program.
}

ProgramPeer::ProgramPeer()
    : folder_(std::filesystem::temp_directory_path() / fmt::format("phasebox-bench-{}", getpid())) {
  std::filesystem::create_directory(folder_);
}

ProgramPeer::~ProgramPeer() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string ProgramPeer::run(const std::string& command) const {
  const bool ran = succeeds(fmt::format("cd '{}' && {} > output 2>&1", folder_.string(), command));
  std::string output = base::read_file(file("output").string());
  if (!ran) throw std::runtime_error(command + " failed:\n" + output);
  return output;
}

std::string ProgramPeer::after(std::string_view label, const std::string& output) {
  const std::size_t start = output.find(label) + label.size();
  return output.substr(start, output.find('\n', start) - start);
}

std::vector<Vec3> ProgramPeer::positions() {
  std::ifstream lines(file("positions"));
  std::vector<Vec3> all;
  for (std::string line; std::getline(lines, line);) {
    Vec3 x(0);
    if (std::istringstream(line) >> x.x >> x.y >> x.z) all.push_back(x);
  }
  return all;
}

}  // namespace phasebox::bench
