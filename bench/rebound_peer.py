"""rebound_peer.py G SOFTENING DT STEPS: steps the file `bodies` by REBOUND's leapfrog and direct sum."""

import sys
import time
from pathlib import Path

import rebound


def main(constant: float, softening: float, dt: float, steps: int) -> None:
    simulation = rebound.Simulation()
    simulation.G = constant
    simulation.softening = softening
    simulation.dt = dt
    simulation.integrator = "leapfrog"
    simulation.gravity = "basic"
    for line in Path("bodies").read_text().splitlines():
        m, x, y, z, vx, vy, vz = map(float, line.split())
        simulation.add(m=m, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)

    start = time.perf_counter()
    simulation.steps(steps)
    print(f"seconds {time.perf_counter() - start}\nversion {rebound.__version__}")
    Path("positions").write_text("".join(f"{p.x} {p.y} {p.z}\n" for p in simulation.particles))


if __name__ == "__main__":
    main(float(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
