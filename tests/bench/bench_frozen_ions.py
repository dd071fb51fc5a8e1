"""RASPA3's example of CO2 in Na-LTA, whose loading hangs on the pattern that its ions freeze in.

It needs $POREPIPE_DATA, and raspa3 on the path for about an hour."""

import json
import re
import shutil
from math import hypot

import numpy as np
import raspa
from raspa_examples import SODIUM_LTA, STUDENT, among_ions, compare, in_a_cell
from support import SHARED

SEEDS = 1, 2, 3
COOLING = 3500.0, 2800.0, 2300.0, 1900.0, 1600.0, 1300.0, 1000.0, 600.0  # K, for the ions alone
COOLING_CYCLES, SETTLING_CYCLES, CYCLES = 500, 1000, 4000
CAGE_SPACING, CAGE_RADIUS = 24.555 / 2, 3.6  # Å, of the sodalite cages


def run_raspa(folder, seed, is_annealed):
    """Returns its molecules a cell with their standard error, and the ions' last places."""
    given = raspa.copy_example(SHARED / "published" / SODIUM_LTA, folder)
    (system,), (sodium, gas) = given["Systems"], given["Components"]
    for stage, temperature in enumerate(COOLING if is_annealed else ()):
        hot = system | {"ExternalTemperature": temperature}
        jumping = sodium | {"ReinsertionProbability": 0.5}
        raspa.simulate(hot, [jumping], 5, folder, COOLING_CYCLES, 100 * seed + stage)
        next(folder.glob("output/restart*")).replace(folder / "ions.json")
        shutil.rmtree(folder / "output")
        system["RestartFileName"], sodium["CreateNuMberofmolecules"] = "ions.json", 0
    output = raspa.simulate(system, [sodium, gas], CYCLES, folder, SETTLING_CYCLES, seed)
    _, (mean, interval) = re.findall(r"Abs. loading average\s+(\S+) \+/-\s+(\S+) .*/cell", output)
    ions = json.loads(next(folder.glob("output/restart*")).read_text())["sodium"]
    return float(mean), float(interval) / STUDENT, np.array(ions)


def in_sodalite_cages(ions):
    gaps = (ions + CAGE_SPACING / 2) % CAGE_SPACING - CAGE_SPACING / 2
    return (np.linalg.norm(gaps, axis=1) < CAGE_RADIUS).sum()


def mean_of(results):
    values, errors = np.transpose(results)
    return values.mean(), np.linalg.norm(errors) / len(errors)


def assert_agree(name, theirs, ours):
    (theirs, their_error), (ours, error) = mean_of(theirs), mean_of(ours)
    print(f"  {name}: RASPA3 {theirs:.2f} ± {their_error:.2f}, ours {ours:.2f} ± {error:.2f}")
    assert abs(ours - theirs) < 3 * hypot(error, their_error)


def raspa_runs(folder, is_annealed):
    for seed in SEEDS:
        mean, error, ions = run_raspa(folder / str(seed), seed, is_annealed)
        print(f"  RASPA3: {mean:.2f} ± {error:.2f}, {in_sodalite_cages(ions)} ions in cages")
        yield seed, (mean, error), ions


def cpu_annealed_ions_beside_raspa3(folder):
    """Each program anneals its own."""
    theirs, ours = [], []
    for seed, result, _ in raspa_runs(folder, is_annealed=True):
        theirs.append(result)
        ours.append(in_a_cell(compare(SODIUM_LTA, f"--seed {seed} --device cpu")[0]))
        print("    pore-raspa: {:.2f} ± {:.2f}".format(*ours[-1]), flush=True)
    assert_agree("annealed", theirs, ours)


def cpu_frozen_ions_beside_raspa3(folder):
    """RASPA3 runs the folder as it stands, and ours start where its ions ended."""
    theirs, ours = [], []
    for _, result, ions in raspa_runs(folder, is_annealed=False):
        theirs.append(result)
        ours.append(in_a_cell(among_ions(ions, folder, "--device cpu")))
        print("    ours from there: {:.2f} ± {:.2f}".format(*ours[-1]), flush=True)
    assert_agree("frozen", theirs, ours)
