#include "fuzz/targets.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "diagnose/examiner.hpp"
#include "elements/registry.hpp"
#include "expr/condition.hpp"
#include "expr/step_program.hpp"
#include "physics/dynamics.hpp"
#include "scene/builtin.hpp"
#include "scene/document.hpp"
#include "scene/edit/equation_lines.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::fuzz {
namespace {

void require(bool condition, const char* promise) {
  if (!condition) throw std::logic_error(promise);
}

void check_place(const expr::Error& error, std::string_view text) {
  require(error.offset + error.length <= text.size(), "an error's place must lie in its text");
}

bool accepts_expression(const std::string& text) {
  double value = 0.5;
  try {
    const std::string right = text.starts_with("x =") ? expr::split_assignment(text, {}).value : text;
    expr::parse(right);
    try {
      const expr::Tree tree =
          expr::resolve_calls(expr::parse(right), [](auto /*name*/, auto values) { return values[0]; });
      const std::array trees{
          tree, expr::derivative(tree, "x"),
          expr::event_function(tree, [](std::string_view name) { return name == "y"; }).value};
      expr::Expression(trees, [&](std::string_view) { return &value; })();
      expr::switches(tree);
    } catch (const expr::Error&) {
      require(false, "what the grammar accepts must compile");
    }
    return true;
  } catch (const expr::Error& error) {
    check_place(error, text);
    return false;
  }
}

bool accepts_method(const std::string& text) {
  std::vector<std::string> start;
  std::vector<std::string> lines(1);
  for (const char c : text) {
    if (c == '\n') {
      lines.emplace_back();
    } else if (c == ';') {  // What came before it is the start.
      start = std::exchange(lines, {""});
    } else {
      lines.back() += c;
    }
  }
  try {
    expr::StepProgram program = expr::parse_step(lines, {{"k", 2}}, start);
    const auto resolve = [&](std::string_view name) { return &program.numbers.at(std::string(name)); };
    for (const expr::StepProgram::Line& line : program.lines) {
      expr::Expression(line.number, resolve)();
      for (const expr::StepProgram::Sum& sum : line.sums) {
        for (const expr::StepProgram::Term& term : sum) expr::Expression(term.weight, resolve)();
      }
    }
    return true;
  } catch (const expr::StepError& error) {
    check_place(error, (error.in_start ? start : lines).at(error.line));
    return false;
  }
}

void use(const scene::Document& document) {
  const scene::Scene& scene = document.scene();
  const scene::Document saved = [&] {
    try {
      return elements::read(document.text(), "saved");
    } catch (const scene::Error& error) {
      throw std::logic_error(error.what());
    }
  }();
  require(saved.text() == document.text() && saved.scene() == scene,
          "saving and loading must change nothing");
  if (scene::particle_count(scene) < 2000) {
    require(scene::starting_bodies(scene).size() == scene::particle_count(scene),
            "every particle must be placed");
  }
  if (scene::has_stepped_row(scene) && scene::particle_count(scene) == 0 &&
      scene::starting_values(scene).size() < 500) {
    // What the reader accepts must compile, and read nothing outside its rows.
    const auto model = elements::make_model(scene);
    const physics::Support support;
    physics::Dynamics dynamics(*model, {}, support);
    physics::Slope slope;
    ode::Jacobian jacobian;
    dynamics.evaluate(model->start(), 0, slope);
    dynamics.jacobian(model->start(), 0, jacobian);
  }
  if (!scene.parameters.empty()) {
    const scene::Parameter& first = scene.parameters.front();
    require(document.scene_with({{first.name, first.value}}) == scene,
            "a slider at rest must change nothing");
  }
  if (scene::is_phase_plane(scene)) {
    scene::Scene clicked = scene;
    scene::add_curve(clicked, {1, 2, 0});
    require(scene::drawn_markers(clicked).size() == 2, "a click must start one curve");
  }
}

bool accepts_scene(const std::string& text) {
  try {
    use(elements::read(text, "fuzz"));
    return true;
  } catch (const scene::Error& error) {
    require(!error.problems().empty(), "a refusal must give a reason");
    for (const scene::Problem& problem : error.problems()) {
      require(base::printable(problem.message) == problem.message, "a message must be one line of UTF-8");
    }
    return false;
  }
}

/// A scene that passes `check` takes its first steps without a crash or a hang, whatever they give.
bool runs_scene(const std::string& text) {
  std::optional<sim::Sandbox> sandbox;
  try {
    const scene::Document document = sim::checked_document(text, "fuzz");
    if (scene::particle_count(document.scene()) > 50) return false;
    sandbox.emplace(sim::Setup(document));
  } catch (const scene::Error&) {
    return false;
  } catch (const std::invalid_argument&) {
    return false;
  }
  for (std::size_t i = 0; i < sandbox->lane_count(); ++i) {
    step::Lane& lane = sandbox->lane(i);
    for (double before = lane.state().t; lane.state().counts.steps < 30 && lane.step();
         before = lane.state().t)
      require(lane.state().t >= before, "time must not go back");
    require(lane.running() || !lane.state().message.empty(), "a lane that has ended must say why");
  }
  sandbox->frame();
  return true;
}

std::vector<std::string> event_samples() {
  constexpr std::array bodies{
      "variable = [{ name = 'q', value = 1, acceleration = '-q - 0.15*sign(q.v)' }]",
      "variable = [{ name = 'm', value = 1, rate = 'm > 0.4 ? -sqrt(m) : 0' }, { name = 'n' }]\n"
      "caution = [{ expr = 'mod(t, 1) == 0', do = ['n = n + 1', 'm = pre(n) + 1'] },\n"
      "{ expr = 'n >= 3 && m < 2', at_start = false, do = ['stop'] }]",
      "variable = [{ name = 'u', rate = '1 + u^2' }]\n"
      "caution = [{ expr = 'u > 1e3', direction = 'rising', do = ['u = -u'] }]",
      "world.gravity = [0, -9]\nparticle = [{ name = 'b', position = [0, 1], velocity = [1, 0] }]\n"
      "caution = [{ expr = 'b.y', do = ['b.vy = -b.vy/9'] }, { expr = 'b.x - 2', threshold = 0.1, samples = "
      "2 }]\n"
      "rule = [{ when = 'b.x > 3', do = ['b.vx = -1'] }]",
      "world.gravity = [0, -9]\nparticle = [{ name = 'a', position = [1, 1] }, { name = 'b', path = ['t', "
      "'1'] }]\n"
      "rod = [{ from = 'a', to = [0, 1] }]\nwall = [{ point = [0, 0.2], normal = [0, 1], friction = 0.3 }]\n"
      "force = [{ value = ['exp(-(x/0.1)^2)', 'floor(t)'] }]"};
  std::vector<std::string> samples;
  for (const char* body : bodies) {
    for (const std::string method : {"rk4", "bdf2", "dopri5"})
      samples.push_back("simulation = { start = -1, dt = 0.25, methods = ['" + method + "'] }\n" + body);
  }
  return samples;
}

bool accepts_equations(const std::string& text) {
  std::vector<scene::EquationLine> lines(1);
  for (const char c : text) {
    if (c == '\n') lines.emplace_back();
    if (c != '\n') lines.back().text += c;
  }
  const scene::Document empty = elements::read("parameters.k = 1", "fuzz");
  const scene::LinesCheck check = scene::check_lines(lines, empty.scene());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (check.mistakes[i]) check_place(*check.mistakes[i], lines[i].text);
  }
  if (!check.passed()) return false;
  scene::Draft draft(empty.text());
  scene::write_lines(draft, empty.scene(), lines);
  return accepts_scene(draft.text());
}

bool accepts_table(const std::string& text) {
  static const sim::Setup setup(sim::open_builtin("spiral"));
  try {
    const diagnose::Table table = diagnose::read_table(text);
    // A verdict takes a thousand times as long as reading does, so only some of the tables get one.
    if (std::hash<std::string>()(text) % 64 == 0) diagnose::Examiner(setup, {}).examine(table);
    return true;
  } catch (const diagnose::Unreadable&) {
    return false;
  }
}

std::vector<std::string> scene_samples() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma)
  std::vector<std::string> samples{
      "title = “Café”\r\nabout = '''a\nb'''\ntry = \"\"\"a\\\n  b\\u00e9\"\"\"\n[parameters]\nk = { value = "
      "4, min = .5, log = True }\nω = \"k²\"",
      "particle = [{ name = \"a\", position = [1, \"−2\"] }, {}]\n[[spring]]\nfrom = \"a\"\nto = "
      "\"p2\"\nstiffness = 1e3 # stiff\n"
      "[world]\ngravity = [0,-9]\n[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\n[[force]]\non = \"a\"\nvalue = "
      "[\"-x\", 0]",
      "[[grid]]\nname = \"g\"\ncount = [2, 1]\npin = \"first\"\nstate = [[0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, "
      "0]]\n"
      "[[cloud]]\ncount = 5\nmin = [0, 0]\nmax = [1, 1, 1]\nradius = 0.1\n[[emitter]]\nrate = 2\ncolor = "
      "\"#e69f00\"",
      "```toml\n[flow]\nvelocity = [\"y\", \"-x\"]\n[[variable]]\nname = \"n\"\n[[caution]]\nexpr = \"t - "
      "1\"\ndo = [\"n = n + dt\"]\n```",
      "grid = [{ name = \"g\", count = [2, 2], potential = \"r^4\" }]\n"
      "pair = [{ on = [\"g\"], potential = \"r^-12\", cutoff = 2.5 }]\n"
      "spring = [{ from = \"g_0\", to = [0, 1], potential = \"(r - 1)^2\" }]\n"
      "force = [{ value = [\"mean(x, g) - sum(m*vx)\", 0] }]\n"
      "method = [{ name = \"m\", start = [\"b = a(x, v, t)\"], step = [\"v = v + h*(b + a(x, v, t))\"] }]",
      "particle = [{ name = 'p' }]\ncaution = [{ name = 'c', expr = 'p.x' }]\n"
      "plot = [{ name = 'a', expr = ['energy', 'dt'], x = 'p.x', at = 'c', log = 'symmetric', range = [0, 1] "
      "},\n"
      "{ name = 'h', expr = 'vx', histogram = true, log_x = true, range_x = [1, 2] }]\n"
      "[view]\nmetric = 'a'\ntime_unit = ''\n[view.axes.phase]\ncoordinate = 'y'\nrange = [-1, 1]",
      "parameters = { k = 2 }\nsimulation = { energy = 'x.v^2/2 + w', precision = 'single' }\n"
      "lane = [{}, { parameters = { k = 3 }, dt = '1/k' }]\n"
      "variable = [{ name = 'x', velocity = 'k', acceleration = '-k*x' }, { name = 'w', rate = 'x.v', "
      "exact_value = 't' }]\n"
      "marker = [{ name = 'a', position = ['x', 'w'], from = [0, 0] }, { position = [0, 't'], from = 'a', "
      "filled = true }]",
      "parameters.n = 4\nformulas = { dx = '1/n', 'lap(w)' = '(w[i-1] - 2w[i] + w[i+1])/dx^2' }\n"
      "simulation.energy = 'sum(u[i].v^2 + u[i+2], u)'\nrule = [{ do = 'u[n - 1] = w[-1]' }]\n"
      "variable = [{ name = 'u', count = 'n', value = 'i dx', ends = ['sin(t)', 'u[2]'], acceleration = "
      "'lap(u) - u[i-1].v' },\n{ name = 'w', count = 3, ends = 'periodic', place = [0, 1, 4], rate = "
      "'mean(w[i], w) - if(w[i+1] > u[i], e, 2)' }]",
      "simulation.reverse_at = 1\nvariable = [{ name = 'q', acceleration = 'q.v' }]\nrule = [{ do = 'q.v = "
      "q' }]",
      "[[tableau]]\nname = \"e\"\na = [[0]]\nb = [1]\n[[method]]\nname = \"m\"\nstep = [\"x = x + h*v\"]\n"
      "[[slide]]\nsliders = [\"dt\"]\nview.plots = [\"energy\"]\n[[slide.lane]]\nmethod = \"E\"\ncorrections "
      "= \"converge\""};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  const std::vector<std::string> small = samples;
  for (int copy = 0; copy < 10; ++copy)
    samples.insert(samples.end(), small.begin(), small.end());  // They are quick.
  for (const base::Resource& file : scene::builtin_scenes()) {
    if (file.bytes.find("[[cloud]]") == std::string_view::npos) samples.emplace_back(file.bytes);
  }
  return samples;
}

}  // namespace

std::vector<Target> targets() {
  return {{"scene", accepts_scene, scene_samples()},
          {"run", runs_scene, event_samples()},
          sweep_target(),
          {"equations",
           accepts_equations,
           {"S' = -k*S*I\nI' = k*S*I - I", "q″ = -sin(q) - k*q′", "dx/dt = t",
            "u[i]'' = D lap(i) - u[i]'\nlap(j) = u[j-1] - 2u[j] + u[j+1]\nD = 2",
            "x' = r x(1 - x) + drive\ndrive = A cos(w t)"}},
          {"table",
           accepts_table,
           {"t x y\n0 1 0\n0.1 1.0000 0.1000\n0.2 0.9900 0.2000\n0.3 0.9700 0.2990\n",
            "Title\n\nt;x;vx\n0,0;1,0;0,0\n0,1;0,995;-0,1\n0,2;nan;-1.234,5\n",
            "0,0.0D+00,1.0E0\n1,0.5D+00,-2.5-003\n2,1.,3\n", "t = 0, x = [1]\nt = 0.25, x = [0.9]\n# end"}},
          {"expression",
           accepts_expression,
           {"-k*x^2 + 2^-3^.5", "x = a.vx >= 1e3 && t < 2 ? min(x, 2, 5) : atan2(y, -x)", "−ω² × sin(2*π*t)",
            "((1))", "2x cos(w t)(1 - x**2) x' + if(e^-x, log10(y), erf(x))",
            "clamp(mod(x, 2), 0, hypot(x, y)) + sum(m*(x - mean(x))^2, gas)"}},
          {"method",
           accepts_method,
           {"a0 = a(x, v, t)\nx = x + h*v + h^2/2*a0\na1 = a(x, v + h*a0, t + h)\nv = v + h/2*(a0 + a1)",
            "old = x - h*f(x, t)\nn = 0;new = old + h*(f(x, t) + f(x + n*f(x, t), t))\nold = x\nx = new",
            "c = sqrt(k)/2\nk1 = f(x, t)\nk2 = f(x + c*h*k1, t + c*h)\nx = x - (-k1 - k2*3)/4*h"}}};
}

}  // namespace phasebox::fuzz
