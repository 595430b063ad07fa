#pragma once

// The references of a sandbox. Lanes with different parameters solve different equations, so each set of
// parameters has a reference of its own. Usually there is one.

#include <map>
#include <span>

#include "sim/reference.hpp"

namespace phasebox::sim {

class References {
 public:
  using Saved = std::map<scene::ParameterValues, Reference::Saved>;

  /// Starts those that the lanes lack, each from where its first lane is now, and drops those that no lane
  /// needs.
  void match(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
             std::span<RecordedLane> lanes);

  /// Goes back to a keyframe. `archive` has the recordings, by the ids of their runs.
  void restore(const CompiledSetup& compiled, std::optional<std::uint32_t> focus, const Saved& saved,
               std::map<int, Recording>& archive);
  Saved save() const;

  void clear() { all_.clear(); }

  /// The one that judges a lane with these settings; null if none is running.
  Reference* of(const scene::Lane& lane);

  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }

 private:
  std::map<scene::ParameterValues, Reference> all_;
};

}  // namespace phasebox::sim
