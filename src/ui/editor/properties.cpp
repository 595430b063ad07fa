#include "ui/editor/properties.hpp"

#include "scene/words.hpp"

namespace phasebox::ui {
namespace {

using Properties = std::vector<Property>;

constexpr Property name_key{"name", "Name", Input::name, "", "Whatever uses the name follows it"};
constexpr Property position_key{"position", "Position", Input::vector, "0", "Where it starts"};
constexpr Property velocity_key{"velocity", "Velocity", Input::vector, "0",
                                "The velocity that it starts with"};
constexpr Property mass_key{"mass", "Mass", Input::number, "1",
                            "A number, or an expression of the parameters"};
constexpr Property radius_key{"radius", "Radius", Input::number, "0.05", "For contacts; 0 is a point"};
constexpr Property color_key{"color", "Colour", Input::words, "#rrggbb",
                             "Such as #009e73; empty for the usual one"};
constexpr Property stiffness_key{"stiffness", "Stiffness", Input::number, "0",
                                 "Force for each unit of stretch"};
constexpr Property damping_key{"damping", "Damping", Input::number, "0",
                               "Force for each unit of speed along a spring"};
constexpr Property restitution_key{"restitution", "Restitution", Input::number, "1",
                                   "The share of speed that a bounce keeps, from 0 to 1"};
constexpr Property friction_key{"friction", "Friction", Input::number, "0", "Coulomb's coefficient"};
constexpr Property seed_key{"seed", "Seed", Input::number, "1",
                            "The same seed gives the same random choices"};
constexpr Property assignments_key{"do", "Do", Input::lines, "bob.vx = -bob.vx", "Assignments, one a line"};

Properties of_wall(const scene::Wall& wall) {
  if (wall.normal) {
    return {name_key,
            {"point", "Point", Input::vector, "0", "Any point of the surface"},
            {"normal", "Normal", Input::vector, "0", "Points to the free side"},
            restitution_key,
            friction_key};
  }
  return {name_key,
          {"from", "From", Input::pair, "0", "One end"},
          {"to", "To", Input::pair, "0", "The other end"},
          {"thickness", "Thickness", Input::number, "0", "Its whole width"},
          restitution_key,
          friction_key};
}

Properties of_generator(scene::Kind kind) {
  if (kind == scene::Kind::grid) {
    return {name_key,
            {"count", "Count", Input::pair, "1", "Particles across and down"},
            {"origin", "Origin", Input::vector, "0", "Where the first particle starts"},
            {"across", "Across", Input::vector, "0", "From one particle to the next in a row"},
            {"down", "Down", Input::vector, "0", "From one row to the next"},
            velocity_key,
            mass_key,
            radius_key,
            stiffness_key,
            damping_key,
            {"pin", "Pin", Input::choice, "none", "Which particles are fixed", scene::pin_words},
            {"shear", "Diagonal springs", Input::flag, "true", "Springs along both diagonals of each cell"},
            color_key};
  }
  if (kind == scene::Kind::cloud) {
    return {name_key,
            {"count", "Count", Input::number, "", "How many particles"},
            {"min", "Min", Input::vector, "0", "One corner of the box that they start in"},
            {"max", "Max", Input::vector, "0", "The opposite corner"},
            {"speed", "Speed", Input::number, "0", "Each starts at this speed, in a random direction"},
            mass_key,
            radius_key,
            seed_key,
            color_key};
  }
  return {name_key,
          position_key,
          velocity_key,
          {"spread", "Spread", Input::number, "0", "The largest turn of the velocity, in radians"},
          {"rate", "Rate", Input::number, "10", "Particles a second"},
          {"lifetime", "Lifetime", Input::number, "1", "How long each particle lasts"},
          mass_key,
          radius_key,
          seed_key,
          color_key};
}

}  // namespace

Properties properties_of(const scene::Scene& scene, scene::Thing thing) {
  using scene::Kind;
  switch (thing.kind) {
    case Kind::particle:
      return {
          name_key,
          position_key,
          velocity_key,
          mass_key,
          radius_key,
          color_key,
          {"fixed", "Fixed", Input::flag, "false", "A fixed particle never moves"},
          {"exact_position", "Exact position", Input::lines, "x, y and z, one a line",
           "The true solution as expressions of t, for measuring errors. An edit to the motion removes it."},
          {"exact_velocity", "Exact velocity", Input::lines, "x, y and z, one a line",
           "The derivative of the exact position"}};
    case Kind::spring:
      return {{"from", "From", Input::end, "", "A particle's name, or a fixed point such as 0, 2"},
              {"to", "To", Input::end, "", "A particle's name, or a fixed point such as 0, 2"},
              stiffness_key,
              {"rest_length", "Rest length", Input::number, "as it starts",
               "Empty for the distance at the start"},
              damping_key};
    case Kind::wall: return of_wall(scene.walls[thing.index]);
    case Kind::grid:
    case Kind::cloud:
    case Kind::emitter: return of_generator(thing.kind);
    case Kind::force:
      return {{"on", "On", Input::names, "every particle", "Names, with commas between them"},
              {"value", "Force", Input::lines, "x, y and z, one a line",
               "Its x, y and perhaps z, one a line. They see t, and the particle as x y z vx vy vz m."},
              {"potential", "Potential", Input::expression, "none",
               "Its energy; without one, what it does counts as work"}};
    case Kind::variable:
      return {name_key, {"value", "Value", Input::number, "0", "At the start; rules and cautions change it"}};
    case Kind::rule:
      return {
          {"when", "When", Input::expression, "always", "The rule runs after each step in which this holds"},
          assignments_key};
    case Kind::caution:
      return {
          name_key,
          {"expr", "Expression", Input::expression, "", "Zero when something crucial happens"},
          {"threshold", "Threshold", Input::number, "0.0001", "How near zero a step must land"},
          {"direction", "Direction", Input::choice, "both", "Which crossings count", scene::direction_words},
          {"samples", "Samples", Input::number, "4", "Points looked at inside each step"},
          assignments_key};
    case Kind::plot:
      return {name_key,
              {"expr", "Expression", Input::expression, "", "Plotted against time"},
              {"log", "Logarithmic", Input::flag, "false", "For values that span many powers of ten"}};
    case Kind::scenery:
      return {{"points", "Points", Input::points, "0, 0", "A line goes through them; one point a line"},
              {"text", "Text", Input::words, "", "Written at the first point"},
              color_key,
              {"filled", "Filled", Input::flag, "false", "A solid shape in place of a line"}};
  }
  return {};
}

Properties properties_of(std::string_view table) {
  if (table == "world") {
    return {
        {"gravity", "Gravity", Input::vector, "0", "An acceleration; y is up"},
        {"drag", "Drag", Input::number, "0", "A force against the motion, for each unit of speed"},
        {"attraction", "Attraction", Input::number, "0",
         "The constant G of gravitation between all particles"},
        {"softening", "Softening", Input::number, "0", "Keeps the attraction finite when particles meet"}};
  }
  if (table == "contacts") {
    return {
        {"mode", "Mode", Input::choice, "caution", "How impacts are found", scene::contact_mode_words},
        {"threshold", "Threshold", Input::number, "0.0001", "How near an impact a step must land"},
        {"particles", "Particles collide", Input::flag, "false", "With each other, as well as with walls"},
        restitution_key};
  }
  if (table == "flow") {
    return {{"velocity", "Velocity field", Input::lines, "x, y and z, one a line",
             "Its x, y and perhaps z, one a line"},
            {"energy", "Energy", Input::expression, "(x^2 + y^2 + z^2)/2", "What the energy plot shows"}};
  }
  if (table == "parameter") {
    return {name_key,
            {"value", "Value", Input::number, "", "What the scene starts with"},
            {"min", "Min", Input::number, "automatic", "The slider's left end"},
            {"max", "Max", Input::number, "automatic", "The slider's right end"},
            {"label", "Label", Input::words, "its name", "Shown on the slider"},
            {"log", "Logarithmic", Input::flag, "false", "For values that span many powers of ten"}};
  }
  if (table == "slide") {
    return {{"title", "Title", Input::words, "", "The slide's heading"},
            {"text", "Text", Input::prose, "", "What the slide says"},
            {"question", "Question", Input::prose, "", "For the class; the next click shows the answer"},
            {"answer", "Answer", Input::prose, "", "Hidden until the next click"},
            {"pause_at", "Pause at", Input::number, "never",
             "The run stops at this time; at 0 it waits for the answer"}};
  }
  return {{"title", "Title", Input::words, "", "The scene's heading"},
          {"about", "About", Input::prose, "", "What the scene shows"},
          {"try", "Try it", Input::prose, "", "Something for the student to do"},
          {"topic", "Topic", Input::words, "", "What the scene is an example of"}};
}

}  // namespace phasebox::ui
