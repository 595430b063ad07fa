// LAMMPS on one rank: a cloth of harmonic bonds, and atoms with its lj/cut potential.

#include <fmt/format.h>

#include <fstream>
#include <map>

#include "program_peer.hpp"

namespace phasebox::bench {
namespace {

class Lammps : public ProgramPeer {
 public:
  /// `setup` is the script up to its time step. It reads the file `data`.
  Lammps(std::string setup, double dt) : setup_(std::move(setup)), dt_(dt) {}

  double timed_steps(int steps) override {
    std::ofstream(file("input")) << fmt::format(R"({}
timestep {}
run {}
write_dump all custom positions x y z modify sort id format float %.17g
)",
                                                setup_, dt_, steps);
    const std::string output = run("OMP_NUM_THREADS=1 lmp -in input");
    version_ = "(" + after("LAMMPS (", output);
    return std::stod(after("Loop time of ", output));
  }

  std::string version() const override { return version_; }

 private:
  std::string setup_;
  double dt_;
  std::string version_;
};

class LammpsCloth final : public Lammps {
 public:
  explicit LammpsCloth(const scene::Scene& scene)
      : Lammps(fmt::format(R"(units si
atom_style bond
boundary f f f
bond_style harmonic
read_data data
comm_modify cutoff 0.03
atom_modify sort 0 0
neighbor 0.01 nsq
neigh_modify once yes
group moving type 1
fix step moving nve
fix fall moving gravity {} vector 0 -1 0)",
                           -scene.world.gravity.y),
               scene.lanes.front().dt) {
    write_data(scene);
  }

 private:
  void write_data(const scene::Scene& scene) const {
    std::map<double, std::size_t> bond_types;
    for (const scene::Spring& spring : scene.springs)
      bond_types.try_emplace(*spring.rest_length, bond_types.size() + 1);
    const Vec3 corner = scene.particles.back().position;
    std::ofstream data(file("data"));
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
};

/// Its usual skin, with a list made whenever one is needed, so that no pair is missed.
class LammpsAtoms final : public Lammps {
 public:
  explicit LammpsAtoms(const scene::Scene& scene)
      : Lammps(R"(units lj
atom_style atomic
boundary s s s
read_data data
pair_style lj/cut 2.5
pair_modify shift yes
pair_coeff 1 1 1 1
neighbor 0.3 bin
neigh_modify every 1 delay 0 check yes
fix step all nve)",
               scene.lanes.front().dt) {
    std::ofstream data(file("data"));
    data << fmt::format("atoms\n\n{} atoms\n1 atom types\n\n", scene.particles.size())
         << "-20 50 xlo xhi\n-20 50 ylo yhi\n-20 50 zlo zhi\n\nMasses\n\n1 1\n\nAtoms\n\n";
    for (std::size_t id = 0; const scene::Particle& atom : scene.particles)
      data << fmt::format("{} 1 {} {} {}\n", ++id, atom.position.x, atom.position.y, atom.position.z);
    data << "\nVelocities\n\n";
    for (std::size_t id = 0; const scene::Particle& atom : scene.particles)
      data << fmt::format("{} {} {} {}\n", ++id, atom.velocity.x, atom.velocity.y, atom.velocity.z);
  }
};

bool has_lammps() { return succeeds("command -v lmp > /dev/null"); }

}  // namespace

std::unique_ptr<Contestant> lammps_verlet(const scene::Scene& scene) {
  return has_lammps() ? std::make_unique<LammpsCloth>(scene) : nullptr;
}

std::unique_ptr<Contestant> lammps_lennard_jones(const scene::Scene& scene) {
  return has_lammps() ? std::make_unique<LammpsAtoms>(scene) : nullptr;
}

}  // namespace phasebox::bench
