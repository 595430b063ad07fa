// LAMMPS as a program of its own, on two MPI ranks, with harmonic bonds. Each turn starts it afresh, and
// counts only the time that it reports for its stepping loop.

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "contest.hpp"

namespace phasebox::bench {
namespace {

namespace fs = std::filesystem;

bool succeeds(const std::string& command) {
  return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): the peer is a program.
}

class LammpsVerlet final : public Contestant {
 public:
  explicit LammpsVerlet(const scene::Scene& scene)
      : folder_(fs::temp_directory_path() / fmt::format("phasebox-bench-{}", getpid())),
        dt_(scene.lanes.front().dt),
        gravity_(-scene.world.gravity.y) {
    fs::create_directory(folder_);
    write_data(scene);
  }

  ~LammpsVerlet() override {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  double timed_steps(int steps) override {
    std::ofstream(folder_ / "input") << fmt::format(R"(units si
atom_style bond
boundary f f f
processors 2 1 1
bond_style harmonic
read_data data
comm_modify cutoff 0.03
atom_modify sort 0 0
neighbor 0.01 nsq
neigh_modify once yes
group moving type 1
fix step moving nve
fix fall moving gravity {} vector 0 -1 0
timestep {}
run {}
write_dump all custom positions id x y z modify sort id format float %.17g
)",
                                                    gravity_, dt_, steps);
    const char* const as_root = geteuid() == 0 ? "--allow-run-as-root" : "";
    if (!succeeds(fmt::format("cd '{}' && mpirun {} --oversubscribe -np 2 lmp -in input > output 2>&1",
                              folder_.string(), as_root))) {
      throw std::runtime_error("LAMMPS failed:\n" + read("output"));
    }
    const std::string label = "Loop time of ";
    const std::string output = read("output");
    return std::stod(output.substr(output.find(label) + label.size()));
  }

  std::vector<Vec3> positions() override {
    const std::string dump = read("positions");
    std::istringstream rows(dump.substr(dump.find('\n', dump.find("ITEM: ATOMS"))));
    std::vector<Vec3> all;
    Vec3 x(0);
    for (int id = 0; rows >> id >> x.x >> x.y >> x.z;) all.push_back(x);
    return all;
  }

 private:
  std::string read(const char* name) const {
    std::ostringstream text;
    text << std::ifstream(folder_ / name).rdbuf();
    return text.str();
  }

  void write_data(const scene::Scene& scene) const {
    std::map<double, std::size_t> bond_types;
    for (const scene::Spring& spring : scene.springs)
      bond_types.try_emplace(*spring.rest_length, bond_types.size() + 1);
    const Vec3 corner = scene.particles.back().position;
    std::ofstream data(folder_ / "data");
    data << fmt::format("cloth\n\n{} atoms\n{} bonds\n2 atom types\n{} bond types\n\n",
                        scene.particles.size(), scene.springs.size(), bond_types.size())
         << fmt::format("-1 {} xlo xhi\n-9 1 ylo yhi\n-1 {} zlo zhi\n\n", corner.x + 1, corner.z + 1)
         << fmt::format("Masses\n\n1 {0}\n2 {0}\n\nBond Coeffs\n\n", scene.particles.back().mass);
    for (const auto& [length, type] : bond_types) {
      data << fmt::format("{} {} {}\n", type, scene.springs.front().stiffness / 2, length);
    }
    data << "\nAtoms\n\n";
    for (std::size_t id = 0; const scene::Particle& particle : scene.particles) {
      const Vec3& x = particle.position;
      data << fmt::format("{} 1 {} {} {} {}\n", ++id, particle.fixed ? 2 : 1, x.x, x.y, x.z);
    }
    data << "\nBonds\n\n";
    for (std::size_t id = 0; const scene::Spring& spring : scene.springs) {
      data << fmt::format("{} {} {} {}\n", ++id, bond_types[*spring.rest_length], *spring.from.particle + 1,
                          *spring.to.particle + 1);
    }
  }

  fs::path folder_;
  double dt_;
  double gravity_;
};

}  // namespace

std::unique_ptr<Contestant> lammps_verlet(const scene::Scene& scene) {
  if (!succeeds("command -v lmp > /dev/null && command -v mpirun > /dev/null")) return nullptr;
  return std::make_unique<LammpsVerlet>(scene);
}

}  // namespace phasebox::bench
