#pragma once

// From a TOML tree to a valid Scene. Each function reads some of the file's tables into `scene`; they run in
// the order they have here, because the later tables refer to the earlier.

#include <unordered_map>

#include "scene/field.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

struct Reading;

struct ReadOptions {
  const Kinds& kinds;
  ParameterValues overrides;
  const Scene* original = nullptr;  ///< The same file without the overrides. Sliders keep its ranges.
  MethodCheck check_method;
};

/// Throws Error with every problem, those already in `problems` included.
Scene read_scene(const toml::node& root, Problems& problems, const ReadOptions& options);

void read_parameters(Table& file, Source& source, const ReadOptions& options, Scene& scene);
/// A parameter may be called x or m, but not where there are particles.
void check_parameter_names(Table& file, Problems& problems, const Scene& scene);
void read_world_and_contacts(Table& file, const Names& names, const Problems& problems, Scene& scene);
void read_methods_and_lanes(Table& file, const Names& names, const MethodCheck& check, Scene& scene);
void read_presentation(Table& file, const Names& names, const MethodCheck& check, Scene& scene);

/// A live expression, checked. That of a row sees the index i.
std::optional<std::string> read_expression(const Field& value, const Names& names, Use use,
                                           bool of_row = false);
std::optional<VectorExpression> read_vector_expression(const Field& value, const Names& names, Use use);
std::optional<std::uint32_t> read_particle(const Field& value, const Names& names);
std::vector<std::string> read_assignments(const Field& list, const Names& names);

/// Reports a name that is not among those known, with the nearest that is.
bool check_among(const Field& value, const std::string& name, const std::vector<std::string>& known);
std::vector<std::string> read_names_among(const Field& list, const std::vector<std::string>& known);

/// Reports a table that has no meaning beside a [flow].
void refuse_with_tracers(const Field& table);

/// The lanes that `methods` or else [[lane]] ask for, starting from `defaults`; none if there is neither.
std::vector<Lane> read_lanes(const Field& methods, const Field& lanes, const Lane& defaults,
                             const MethodCheck& check, Reading& reading);

/// Reads the names of one kind of table, and sees that they differ.
class NameSet {
 public:
  /// The table's `name`, or `fallback` if it gives none. Without a fallback the name is required.
  std::string read(Table& table, std::string fallback = "");

 private:
  std::unordered_map<std::string, int> lines_;
};

}  // namespace phasebox::scene
