#include "ui/editor/properties.hpp"

#include "scene/words.hpp"

namespace phasebox::ui {
namespace {

using enum Input;
using Properties = std::vector<Property>;

constexpr Property named{"name", "Name", name, "", "Whatever uses the name follows it"};
constexpr Property position{"position", "Position", vector, "0", "Where it starts"};
constexpr Property velocity{"velocity", "Velocity", vector, "0", "The velocity that it starts with"};
constexpr Property mass{"mass", "Mass", number, "1", "A number, or an expression of the parameters"};
constexpr Property radius{"radius", "Radius", number, "0.05", "For contacts; 0 is a point"};
constexpr Property color{"color", "Colour", words, "#rrggbb", "Such as #009e73; empty for the usual one"};
constexpr Property stiffness{"stiffness", "Stiffness", number, "0", "Force for each unit of stretch"};
constexpr Property damping{"damping", "Damping", number, "0", "Force for each unit of speed along a spring"};
constexpr Property restitution{"restitution", "Restitution", number, "1",
                               "The share of speed that a bounce keeps, from 0 to 1"};
constexpr Property friction{"friction", "Friction", number, "0", "Coulomb's coefficient"};
constexpr Property seed{"seed", "Seed", number, "1", "The same seed gives the same random choices"};
constexpr Property assignments{"do", "Do", lines, "bob.vx = -bob.vx", "Assignments, one a line"};

Properties of_wall(const scene::Wall& wall) {
  if (wall.normal) {
    return {named,
            {"point", "Point", vector, "0", "Any point of the surface"},
            {"normal", "Normal", vector, "0", "Points to the free side"},
            restitution,
            friction};
  }
  return {named,
          {"from", "From", pair, "0", "One end"},
          {"to", "To", pair, "0", "The other end"},
          {"thickness", "Thickness", number, "0", "Its whole width"},
          restitution,
          friction};
}

Properties of_generator(scene::Kind kind) {
  if (kind == scene::Kind::grid) {
    return {named,
            {"count", "Count", pair, "1", "Particles across and down"},
            {"origin", "Origin", vector, "0", "Where the first particle starts"},
            {"across", "Across", vector, "0", "From one particle to the next in a row"},
            {"down", "Down", vector, "0", "From one row to the next"},
            velocity,
            mass,
            radius,
            stiffness,
            damping,
            {"pin", "Pin", choice, "none", "Which particles are fixed", scene::pin_words},
            {"shear", "Diagonal springs", flag, "true", "Springs along both diagonals of each cell"},
            color};
  }
  if (kind == scene::Kind::cloud) {
    return {named,
            {"count", "Count", number, "", "How many particles"},
            {"min", "Min", vector, "0", "One corner of the box that they start in"},
            {"max", "Max", vector, "0", "The opposite corner"},
            {"speed", "Speed", number, "0", "Each starts at this speed, in a random direction"},
            mass,
            radius,
            seed,
            color};
  }
  return {named,
          position,
          velocity,
          {"spread", "Spread", number, "0", "The largest turn of the velocity, in radians"},
          {"rate", "Rate", number, "10", "Particles a second"},
          {"lifetime", "Lifetime", number, "1", "How long each particle lasts"},
          mass,
          radius,
          seed,
          color};
}

}  // namespace

Properties properties_of(const scene::Scene& scene, scene::Thing thing) {
  using scene::Kind;
  switch (thing.kind) {
    case Kind::particle:
      return {
          named,
          position,
          velocity,
          mass,
          radius,
          color,
          {"fixed", "Fixed", flag, "false", "A fixed particle never moves"},
          {"exact_position", "Exact position", lines, "x, y and z, one a line",
           "The true solution as expressions of t, for measuring errors. An edit to the motion removes it."},
          {"exact_velocity", "Exact velocity", lines, "x, y and z, one a line",
           "The derivative of the exact position"}};
    case Kind::spring:
      return {{"from", "From", end, "", "A particle's name, or a fixed point such as 0, 2"},
              {"to", "To", end, "", "A particle's name, or a fixed point such as 0, 2"},
              stiffness,
              {"rest_length", "Rest length", number, "as it starts", "Empty for the distance at the start"},
              damping};
    case Kind::wall: return of_wall(scene.walls[thing.index]);
    case Kind::grid:
    case Kind::cloud:
    case Kind::emitter: return of_generator(thing.kind);
    case Kind::force:
      return {{"on", "On", names, "every particle", "Names, with commas between them"},
              {"value", "Force", lines, "x, y and z, one a line",
               "Its x, y and perhaps z, one a line. They see t, and the particle as x y z vx vy vz m."},
              {"potential", "Potential", expression, "none",
               "Its energy; without one, what it does counts as work"}};
    case Kind::variable:
      return {named, {"value", "Value", number, "0", "At the start; rules and cautions change it"}};
    case Kind::rule:
      return {{"when", "When", expression, "always", "The rule runs after each step in which this holds"},
              assignments};
    case Kind::caution:
      return {named,
              {"expr", "Expression", expression, "", "Zero when something crucial happens"},
              {"threshold", "Threshold", number, "0.0001", "How near zero a step must land"},
              {"direction", "Direction", choice, "both", "Which crossings count", scene::direction_words},
              {"samples", "Samples", number, "4", "Points looked at inside each step"},
              assignments};
    case Kind::plot:
      return {named,
              {"expr", "Expression", expression, "", "Plotted against time"},
              {"log", "Logarithmic", flag, "false", "For values that span many powers of ten"}};
    case Kind::scenery:
      return {{"points", "Points", points, "0, 0", "A line goes through them; one point a line"},
              {"text", "Text", words, "", "Written at the first point"},
              color,
              {"filled", "Filled", flag, "false", "A solid shape in place of a line"}};
  }
  return {};
}

Properties properties_of(std::string_view table) {
  if (table == "world") {
    return {{"gravity", "Gravity", vector, "0", "An acceleration; y is up"},
            {"drag", "Drag", number, "0", "A force against the motion, for each unit of speed"},
            {"attraction", "Attraction", number, "0", "The constant G of gravitation between all particles"},
            {"softening", "Softening", number, "0", "Keeps the attraction finite when particles meet"}};
  }
  if (table == "contacts") {
    return {{"mode", "Mode", choice, "caution", "How impacts are found", scene::contact_mode_words},
            {"threshold", "Threshold", number, "0.0001", "How near an impact a step must land"},
            {"particles", "Particles collide", flag, "false", "With each other, as well as with walls"},
            restitution};
  }
  if (table == "flow") {
    return {
        {"velocity", "Velocity field", lines, "x, y and z, one a line", "Its x, y and perhaps z, one a line"},
        {"energy", "Energy", expression, "(x^2 + y^2 + z^2)/2", "What the energy plot shows"}};
  }
  if (table == "parameter") {
    return {named,
            {"value", "Value", number, "", "What the scene starts with"},
            {"min", "Min", number, "automatic", "The slider's left end"},
            {"max", "Max", number, "automatic", "The slider's right end"},
            {"label", "Label", words, "its name", "Shown on the slider"},
            {"log", "Logarithmic", flag, "false", "For values that span many powers of ten"}};
  }
  if (table == "slide") {
    return {{"title", "Title", words, "", "The slide's heading"},
            {"text", "Text", prose, "", "What the slide says"},
            {"question", "Question", prose, "", "For the class; the next click shows the answer"},
            {"answer", "Answer", prose, "", "Hidden until the next click"},
            {"pause_at", "Pause at", number, "never",
             "The run stops at this time; at 0 it waits for the answer"}};
  }
  return {{"title", "Title", words, "", "The scene's heading"},
          {"about", "About", prose, "", "What the scene shows"},
          {"try", "Try it", prose, "", "Something for the student to do"},
          {"topic", "Topic", words, "", "What the scene is an example of"}};
}

}  // namespace phasebox::ui
