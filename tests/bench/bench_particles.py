"""Forces and dynamics. The peers are Debian's lammps and conda-forge's raspa3."""

import json
import re
import subprocess

import h5py
import numpy as np
import oracle
import raspa
from support import SHARED, Crystal, shell, table
from timing import event_seconds, in_turns, kernel_stats, peak_megabytes, seconds

MELT = "birth --lattice fcc --density 0.8442 --temperature 1.44 -o {} -n"
LAMMPS_MELT = """
units lj
lattice fcc 0.8442
region box block 0 20 0 20 0 20
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 1 dist gaussian
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neighbor 0.3 bin
neigh_modify delay 0 every 20 check no
fix 1 all nve
run 200
"""
PLAIN_KERNEL = """
extern "C" __global__ void plain(const double *x, int count, double *force) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int j = 0; j < count; j++) {
        double d[3], r2 = 0;
        for (int k = 0; k < 3; k++) { d[k] = x[3 * j + k] - x[3 * i + k]; r2 += d[k] * d[k]; }
        const double r6 = r2 * r2 * r2, pull = j == i ? 0 : (24 * r6 - 48) / (r6 * r6 * r2);
        for (int k = 0; k < 3; k++) force[3 * i + k] += pull * d[k];
    }
}
"""


def lammps(script, folder):
    done = subprocess.run(
        ["lmp", "-log", "none"],
        input=script,
        cwd=folder,
        check=True,
        capture_output=True,
        text=True,
    )
    return float(re.findall(r"Loop time of (\S+)", done.stdout)[-1])


def cpu_melt(folder):
    shell(f"{MELT} 32000", folder / "in.h5")
    run = "advance --steps 200 --threads 1 --device cpu --stats {} -o {}"
    paths = folder / "in.h5", folder / "out.h5"
    rate, peer = in_turns(
        lambda: kernel_stats(run, *paths, repeats=1)[2],
        lambda: 32000 * 200 / lammps(LAMMPS_MELT, folder),
    )
    print(f"  {rate:.3g} atom-steps/s; LAMMPS {peer:.3g}; {rate / peer:.2f} times")
    shell(f"{MELT} 1000188", folder / "in.h5")
    run = run.replace("200", "20")
    print(
        f"  a million atoms: {kernel_stats(run, *paths, repeats=1)[2]:.3g} atom-steps/s, {peak_megabytes(run, *paths) * 2**20 / 1000188:.0f} bytes each"
    )


def methanes_in_mfi(count, folder):
    path = SHARED / "reference/structures/MFI_SI.cif"
    shell(
        f"cif2h5 {{}} | birth --guest CH4 -n {count} --temperature 300 -o {{}}",
        path,
        folder / "in.h5",
    )
    return folder / "in.h5"


def cpu_methane_steps(folder):
    stream = methanes_in_mfi(64, folder)
    ours = (
        kernel_stats(
            "advance --steps 2e4 --threads 1 --device cpu --stats {} -o {}",
            stream,
            folder / "out.h5",
            repeats=3,
        )[1]
        / 2e4
    )
    system = raspa.write_model(stream, "CH4", folder) | {"Ensemble": "NVE", "TimeStep": 0.002}

    def run(steps):
        guest = {"Name": "guest", "CreateNumberOfMolecules": 64, "TranslationProbability": 1.0}
        simulation = {
            "SimulationType": "MolecularDynamics",
            "NumberOfCycles": steps,
            "NumberOfInitializationCycles": 0,
            "PrintEvery": 10**9,
            "ForceField": ".",
            "Systems": [system],
            "Components": [guest],
        }
        (folder / "simulation.json").write_text(json.dumps(simulation))
        return seconds(lambda: shell("OMP_NUM_THREADS=1 raspa3", cwd=folder), repeats=1)

    peer = (run(1010) - run(10)) / 1000
    print(f"  {ours * 1e6:.1f} us a step; RASPA3 {peer * 1e6:.0f} us; {peer / ours:.1f} times")


def cpu_diffusivity_against_lammps(folder):
    """Both follow the same guests, without guest-guest forces, for 160 ps."""
    count, steps, dt = 256, 32000, 0.005
    stream = methanes_in_mfi(count, folder)
    (ours,) = table(f"advance --steps {steps} --dt {dt} --device cpu {{}} | reduce", stream)
    host = Crystal.from_stream(stream)
    with h5py.File(stream) as file:
        positions, velocities = file["particles/position"][...], file["particles/velocity"][...]
    lines = [
        "units real",
        "atom_modify map yes",
        "region box block 0 {} 0 {} 0 {}".format(*np.diag(host.cell)),
        "create_box 3 box",
    ]
    lines += [f"create_atoms 1 single {x} {y} {z} remap yes" for x, y, z in positions]
    lines += [
        f"create_atoms {2 + (e == 'O')} single {x} {y} {z} remap yes"
        for e, (x, y, z) in zip(host.elements, host.positions)
    ]
    lines += [
        f"set atom {i + 1} vx {x} vy {y} vz {z}" for i, (x, y, z) in enumerate(velocities / 1000)
    ]
    lines += ["mass * 16.043", "pair_style lj/cut 12", "pair_coeff * * 0 1"]
    for kind, element in [(2, "Si"), (3, "O")]:
        epsilon, sigma = oracle.mixed(oracle.GUESTS["CH4"][0], element)
        lines.append(f"pair_coeff 1 {kind} {epsilon / 503.21953} {sigma}")
    lines += [
        "group guests type 1",
        "group host type 2 3",
        "neigh_modify delay 0 exclude group guests guests exclude group host host",
    ]
    lines += [
        "fix 1 guests nve",
        f"timestep {dt * 1000}",
        f"dump 1 guests custom {steps // 16} tracks xu yu zu",
        "dump_modify 1 sort id",
        f"run {steps}",
    ]
    lammps("\n".join(lines) + "\n", folder)
    blocks = (folder / "tracks").read_text().split("zu\n")[1:]
    tracks = np.array([np.loadtxt(block.splitlines()[:count]) for block in blocks])
    one, two = (((tracks[lag:] - tracks[:-lag]) ** 2).sum(axis=2).mean(axis=0) for lag in (1, 2))
    each = (two - one) / (6 * steps / 16 * dt) * 1e-8
    print(
        f"  {ours['diffusivity']:.3g} +- {ours['diffusivity_err']:.2g} m2/s; LAMMPS {each.mean():.3g} +- {each.std() / count**0.5:.2g}"
    )


def gpu_all_pairs(folder):
    import cupy

    count, paths = 32768, (folder / "in.h5", folder / "out.h5")
    shell(f"birth -n {count} --box 10 -o {{}}", paths[0])
    kernel, arguments = (
        cupy.RawKernel(PLAIN_KERNEL, "plain"),
        (cupy.random.random((count, 3)) * 10, np.int32(count), cupy.zeros((count, 3))),
    )
    plain = event_seconds(lambda: kernel((count // 32,), (32,), arguments))
    for precision in ("double", "float"):
        device, ours, _ = kernel_stats(
            f"ljforce --device gpu --precision {precision} --stats {{}} -o {{}}", *paths, repeats=3
        )
        print(
            f"  {device}, {precision}: {ours * 1e3:.2f} ms; plain {plain * 1e3:.1f} ms; {plain / ours:.1f} times"
        )


def gpu_melt(folder):
    shell(f"{MELT} 1000188", folder / "in.h5")
    for precision in ("double", "float"):
        run = f"advance --steps 500 --device gpu --precision {precision} --stats {{}} -o {{}}"
        device, _, rate = kernel_stats(run, folder / "in.h5", folder / "out.h5", repeats=1)
        print(f"  {device}, {precision}: {rate:.3g} atom-steps/s")
