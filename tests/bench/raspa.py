"""Times RASPA3 (conda-forge's raspa3, on the path) on the model that a stream stores."""

import json
import os
import re
import subprocess

import h5py
import numpy as np
from support import Crystal, shell, table
from timing import seconds

POSITIONS_A_CYCLE = 200


def write_cif(crystal, path):
    names = ["length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"]
    lines = ["data_host", *(f"_cell_{n} {v:.8f}" for n, v in zip(names, crystal.parameters))]
    lines += ["_symmetry_space_group_name_Hall 'P 1'", "_symmetry_space_group_name_H-M 'P 1'"]
    lines += ["_symmetry_Int_Tables_number 1", "loop_"]
    columns = ["label", "type_symbol", "fract_x", "fract_y", "fract_z", "charge"]
    lines += [f"_atom_site_{name}" for name in columns]
    for element, (x, y, z), charge in zip(crystal.elements, crystal.fractions, crystal.charges):
        lines.append(f"{element} {element} {x:.8f} {y:.8f} {z:.8f} {charge:.6f}")
    path.write_text("\n".join(lines) + "\n")


def write_model(stream, guest, folder):
    """Writes the host, force field and guest. Returns the system, for simulation.json."""
    shell(f"insert --guest {guest} --insertions 32 {{}} -o {{}}", stream, folder / "model.h5")
    crystal = Crystal.from_stream(stream)
    with h5py.File(folder / "model.h5") as file:
        text = file[f"insert/{guest}_298K"].attrs["forcefield"].decode()
    lines = [line.split() for line in text.splitlines() if line]
    hosts = [w for w in lines if w[0] == "element" and w[1] in crystal.elements]
    sites = [["site", f"{w[1]}_guest", *w[2:], 0, 0, 0, 0][:8] for w in lines if w[0] == "site"]
    mass = next(float(w[2]) for w in lines if w[0] == "guest") / len(sites)
    types = {words[1]: words for words in hosts + sites}
    charged = any(float(words[4]) for words in sites)

    def pseudo_atom(name, words):
        host = words[0] == "element"
        element = name if host else "C"
        return dict(
            name=name,
            framework=host,
            element=element,
            print_as=element,
            print_to_output=True,
            mass=mass,
            charge=0.0 if host else float(words[4]),
        )

    files = {
        "force_field.json": {
            "MixingRule": "Lorentz-Berthelot",
            "TruncationMethod": "truncated",
            "TailCorrections": False,
            "CutOffVDW": 12.0,
            "PseudoAtoms": [pseudo_atom(name, words) for name, words in types.items()],
            "SelfInteractions": [
                dict(name=name, type="lennard-jones", parameters=[float(w[2]), float(w[3]) or 1.0])
                for name, w in types.items()
            ],
        },
        "guest.json": {
            "CriticalTemperature": 200.0,
            "CriticalPressure": 5e6,
            "AcentricFactor": 0.0,
            "Type": "rigid",
            "pseudoAtoms": [[w[1], [float(x) for x in w[5:8]]] for w in sites],
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    write_cif(crystal, folder / "host.cif")
    return {
        "Type": "Framework",
        "Name": "host",
        "NumberOfUnitCells": np.ceil(24 / crystal.widths).astype(int).tolist(),
        "ExternalTemperature": 298.0,
        "ChargeMethod": "Ewald" if charged else "None",
        "UseChargesFrom": "CIF_File",
    }


def run_widom(system, cycles, folder):
    """Returns RASPA's W."""
    simulation = {
        "SimulationType": "MonteCarlo",
        "NumberOfCycles": cycles,
        "NumberOfInitializationCycles": 0,
        "PrintEvery": 10**9,
        "ForceField": ".",
        "Systems": [system],
        "Components": [{"Name": "guest", "WidomProbability": 1.0, "CreateNumberOfMolecules": 0}],
    }
    (folder / "simulation.json").write_text(json.dumps(simulation))
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    subprocess.run(["raspa3"], cwd=folder, check=True, capture_output=True, env=environment)
    output = next((folder / "output").glob("*.txt")).read_text()
    return float(re.search(r"Average Rosenbluth weight:\s+(\S+)", output)[1])


def seconds_to_one_percent(stream, guest, folder, cycles=1000):
    """The positions that uniform sampling needs, times RASPA's time for one without start-up.

    RASPA's own error bar, from five blocks, is too noisy to time it by.
    """
    rows = table(f"insert --guest {guest} --temperature 149,298 --error 3e-3 {{}} | reduce", stream)
    cold, warm = (row["boltzmann"] for row in rows)
    positions = 1e4 * (cold / warm**2 - 1)
    system = write_model(stream, guest, folder)
    start_up = seconds(lambda: run_widom(system, 5, folder), repeats=1)
    found = []
    whole = seconds(lambda: found.append(run_widom(system, 5 + cycles, folder)), repeats=1)
    each = (whole - start_up) / (cycles * POSITIONS_A_CYCLE)
    print(
        f"  RASPA3: W {found[0]:.4g} (ours {warm:.4g}), {each * 1e6:.1f} us a position, {positions:.3g} needed"
    )
    return positions * each
