"""Times RASPA3 (conda-forge's raspa3, on the path) on the model that a stream stores."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
from support import Crystal, shell, table
from timing import cpu_seconds, seconds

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


def write_model(stream, guests, folder):
    """Writes the host, force field and guests. Returns the system, for simulation.json."""
    crystal, sites, masses = Crystal.from_stream(stream), {}, {}
    for guest in guests:
        text = shell(f"insert --guest {guest} --print-forcefield").stdout
        lines = [line.split() for line in text.splitlines() if line]
        own = [["site", f"{w[1]}_guest", *w[2:], 0, 0, 0, 0][:8] for w in lines if w[0] == "site"]
        mass = next(float(w[2]) for w in lines if w[0] == "guest") / len(own)
        sites[guest] = own
        masses |= {words[1]: mass for words in own}
    hosts = [w for w in lines if w[0] == "element" and w[1] in crystal.elements]
    types = {words[1]: words for words in sum(sites.values(), hosts)}
    charged = any(float(types[name][4]) for name in masses)

    def pseudo_atom(name, words):
        host = words[0] == "element"
        element = name if host else "C"
        return dict(
            name=name,
            framework=host,
            element=element,
            print_as=element,
            print_to_output=True,
            mass=masses.get(name, 1.0),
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
    }
    for guest, own in sites.items():
        files[f"{guest}.json"] = {
            "CriticalTemperature": 200.0,
            "CriticalPressure": 5e6,
            "AcentricFactor": 0.0,
            "Type": "rigid",
            "pseudoAtoms": [[w[1], [float(x) for x in w[5:8]]] for w in own],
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


def copy_example(example, folder):
    """Makes a copy that can be written to. Returns what its simulation.json holds."""
    shutil.copytree(example, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    folder.chmod(0o755)
    return json.loads((folder / "simulation.json").read_text())


def amend(path, keys):
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


def mark_flexible(component, folder):
    """Without this, RASPA3 3.0.29 takes the molecule for rigid, with its sites in one place."""
    amend(folder / f"{component['Name']}.json", {"Type": "flexible"})


def simulate(system, components, cycles, folder, settling=0, seed=1, report_every=10**9):
    """Returns RASPA's output."""
    simulation = {
        "SimulationType": "MonteCarlo",
        "NumberOfCycles": cycles,
        "NumberOfInitializationCycles": settling,
        "RandomSeed": seed,
        "PrintEvery": report_every,
        "ForceField": ".",
        "Systems": [system],
        "Components": components,
    }
    (folder / "simulation.json").write_text(json.dumps(simulation))
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    subprocess.run(["raspa3"], cwd=folder, check=True, capture_output=True, env=environment)
    return next((folder / "output").glob("*.txt")).read_text()


def run_widom(system, guest, cycles, folder):
    """Returns RASPA's W."""
    component = {"Name": guest, "WidomProbability": 1.0, "CreateNumberOfMolecules": 0}
    output = simulate(system, [component], cycles, folder)
    return float(re.search(r"Average Rosenbluth weight:\s+(\S+)", output)[1])


def seconds_to_one_percent(stream, guest, folder, cycles=1000):
    """The positions that uniform sampling needs, times RASPA's time for one without start-up.

    RASPA's own error bar, from five blocks, is too noisy to time it by.
    """
    rows = table(f"insert --guest {guest} --temperature 149,298 --error 3e-3 {{}} | reduce", stream)
    cold, warm = (row["boltzmann"] for row in rows)
    positions = 1e4 * (cold / warm**2 - 1)
    system = write_model(stream, [guest], folder)
    start_up = seconds(lambda: run_widom(system, guest, 5, folder), repeats=1)
    found = []
    whole = seconds(lambda: found.append(run_widom(system, guest, 5 + cycles, folder)), repeats=1)
    each = (whole - start_up) / (cycles * POSITIONS_A_CYCLE)
    print(
        f"  RASPA3: W {found[0]:.4g} (ours {warm:.4g}), {each * 1e6:.1f} us a position, {positions:.3g} needed"
    )
    return positions * each


def seconds_a_cycle(stream, rows, cycles, folder):
    """CPU time of grand-canonical cycles at the state of `rows`, gcmc's table, without start-up.

    A cycle's length follows the loading, so the run starts at ours, and prints the one it keeps.
    """
    system = write_model(stream, [row["guest"] for row in rows], folder)
    system["ExternalPressure"] = sum(row["fugacity_Pa"] for row in rows)
    cells, components = np.prod(system["NumberOfUnitCells"]), []
    for row in rows:
        sites = json.loads((folder / f"{row['guest']}.json").read_text())["pseudoAtoms"]
        components.append(
            {
                "Name": row["guest"],
                "MolFraction": row["fugacity_Pa"] / system["ExternalPressure"],
                "FugacityCoefficient": 1.0,
                "SwapProbability": 1.0,
                "TranslationProbability": 0.5,
                "ReinsertionProbability": 0.5,
                "RotationProbability": 0.5 * (len(sites) > 1),
                "CreateNumberOfMolecules": round(cells * row["molecules_per_cell"]),
            }
        )
    outputs = []
    start_up, whole = (
        cpu_seconds(lambda n=n: outputs.append(simulate(system, components, n, folder, 20)))
        for n in (5, 5 + cycles)
    )
    found = re.findall(r"Abs. loading average\s+(\S+).*\[molecules/cell\]", outputs[1])
    for row, molecules in zip(rows, found):
        print(
            f"    {row['guest']} in a cell: RASPA3 {float(molecules) / cells:.3g}, "
            f"ours {row['molecules_per_cell']:.3g}"
        )
    return (whole - start_up) / cycles
