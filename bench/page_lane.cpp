// page_lane STEPS < SCENE: linked with the page's own libraries. It prints the seconds that the steps took,
// and where they ended.

#include <fmt/format.h>

#include <iostream>
#include <iterator>

#include "contest.hpp"
#include "elements/registry.hpp"

int main(int /*count*/, char** arguments) try {
  using namespace phasebox;
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const auto lane = bench::phasebox_lane(elements::read(text, "benchmark").scene());
  fmt::print("seconds {}\n", lane->timed_steps(std::stoi(arguments[1])));
  for (const Vec3& x : lane->positions()) fmt::print("{} {} {}\n", x.x, x.y, x.z);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
