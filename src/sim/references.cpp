#include "sim/references.hpp"

#include <algorithm>

namespace phasebox::sim {

void References::match(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
                       std::span<RecordedLane> lanes) {
  std::erase_if(all_, [&](const auto& entry) { return compiled.model_with(entry.first) == nullptr; });
  for (std::size_t i = 0; i < lanes.size(); ++i)
    all_.try_emplace(compiled.lanes[i].parameters, compiled.models[i], compiled.as_written, focus, lanes[i]);
}

void References::restore(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
                         const Saved& saved, std::map<int, Recording>& archive) {
  all_.clear();
  for (const auto& [parameters, reference] : saved) {
    all_.try_emplace(parameters, compiled.model_with(parameters), compiled.as_written, focus, reference,
                     archive[reference.runs.front().id]);
  }
}

References::Saved References::save() const {
  Saved saved;
  for (const auto& [parameters, reference] : all_) saved.emplace(parameters, reference.save());
  return saved;
}

Reference* References::of(const scene::Lane& lane) {
  const auto found = all_.find(lane.parameters);
  return found == all_.end() ? nullptr : &found->second;
}

}  // namespace phasebox::sim
