#include "elements/registry.hpp"

#include "elements/element.hpp"

// Every kind of element, in the order of the menus. NAME stands for the function `Element NAME_element()` in
// NAME.cpp. Particles are numbered in this order, and the engine expects an emitter's to come last.
#define PHASEBOX_ELEMENTS(ENTRY) \
  ENTRY(particle)                \
  ENTRY(spring)                  \
  ENTRY(rod)                     \
  ENTRY(wire)                    \
  ENTRY(wall)                    \
  ENTRY(grid)                    \
  ENTRY(cloud)                   \
  ENTRY(emitter)                 \
  ENTRY(force)                   \
  ENTRY(flow)                    \
  ENTRY(attraction)              \
  ENTRY(pair)                    \
  ENTRY(variable)                \
  ENTRY(marker)                  \
  ENTRY(rule)                    \
  ENTRY(caution)                 \
  ENTRY(plot)                    \
  ENTRY(scenery)

namespace phasebox::elements {

#define PHASEBOX_DECLARE(name) Element name##_element();
PHASEBOX_ELEMENTS(PHASEBOX_DECLARE)

namespace {

/// Whether the rods and wires can all hold is found by trying.
std::optional<scene::Objection> check_assembly(const Scene& scene) {
  try {
    if (has_constraints(scene)) make_model(scene);
    return std::nullopt;
  } catch (const physics::CannotAssemble& failure) {
    return scene::Objection{failure.source.index, failure.what(), failure.source.table};
  }
}

struct Registry {
  scene::Kinds kinds{.check_whole = check_assembly};
  std::vector<physics::Join> joins;

  Registry() {
#define PHASEBOX_REGISTER(name) add(name##_element());
    PHASEBOX_ELEMENTS(PHASEBOX_REGISTER)
  }

  void add(Element element) {
    (element.kind.most == 1 ? kinds.singles : kinds.tables).push_back(std::move(element.kind));
    if (element.join != nullptr) joins.push_back(element.join);
  }
};

const Registry& registry() {
  static const Registry instance;
  return instance;
}

}  // namespace

const scene::Kinds& kinds() { return registry().kinds; }

scene::Document read(std::string text, std::string file, const scene::MethodCheck& check_method) {
  return {std::move(text), std::move(file), kinds(), check_method};
}

std::shared_ptr<const physics::Model> make_model(Scene scene) {
  scene.kinds = &kinds();
  return std::make_shared<const physics::Model>(std::move(scene), registry().joins);
}

}  // namespace phasebox::elements
