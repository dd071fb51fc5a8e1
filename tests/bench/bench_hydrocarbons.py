"""The speed of gcmc with chains and small hydrocarbons. They need $POREPIPE_DATA; see also
loadings.py."""

import raspa
from bench_gcmc import core_hosts, time_a_set
from loadings import run_gcmc
from raspa_examples import EXAMPLES, HEXANES, STUDENT
from support import SHARED, table
from timing import cpu_seconds

BUTANE_IN_MFI, BUTANE_CYCLES = "raspa3-examples/9_mc_adsorption_of_butane_in_mfi", 500_000
BUTANE = EXAMPLES[BUTANE_IN_MFI].loadings["butane"]


def seconds_a_cycle(example, molecules, folder, cycles=300):
    """Of the example's own moves, less its Widom insertions, from its final loading."""
    simulation = raspa.copy_example(example, folder)
    (system,), (component,) = simulation["Systems"], simulation["Components"]
    raspa.mark_flexible(component, folder)
    component |= {"WidomProbability": 0.0, "CreateNumberOfMolecules": molecules}
    start_up, whole = (
        cpu_seconds(lambda n=n: raspa.simulate(system, [component], n, folder, 20))
        for n in (5, 5 + cycles)
    )
    return (whole - start_up) / cycles


def cpu_butane_beside_raspa(folder, seeds=5):
    """RASPA3's cycles to 1% follow from the interval that its manual gives for a long run."""
    example = SHARED / "published" / BUTANE_IN_MFI
    pipe = (
        "cif2h5 {} | gcmc --forcefield {} --guest butane --temperature 300 --fugacity 100 "
        "--device cpu --threads 1 --seed %d | reduce"
    )
    rows = []
    ours = cpu_seconds(
        lambda: [
            rows.extend(table(pipe % k, example / "MFI_SI.cif", example)) for k in range(seeds)
        ]
    )
    assert all(row["status"] == "ok" for row in rows)
    mean = sum(row["molecules_per_cell"] for row in rows) / seeds
    cycles = BUTANE_CYCLES * (BUTANE[1] / STUDENT / BUTANE[0] / 0.01) ** 2
    theirs = cycles * seconds_a_cycle(example, round(8 * BUTANE[0]), folder)
    print(f"  {mean:.3f} molecules in a cell; RASPA3's manual has {BUTANE[0]} +- {BUTANE[1]}")
    print(
        f"  {ours / seeds:.2f} s; RASPA3 {theirs:.0f} s for {cycles:.0f} cycles; "
        f"{theirs * seeds / ours:.0f} times"
    )


def gpu_gcmc_hexanes(folder):
    example, theirs = SHARED / "published" / HEXANES, EXAMPLES[HEXANES].loadings
    mixture = ",".join(f"{name}:0.2" for name in theirs)
    rows, seconds = run_gcmc(
        "hexanes",
        example / "MFI_SI.cif",
        f"--forcefield {example} --mixture {mixture} --temperature 433 --fugacity 1bar --error 0.03",
        folder,
    )
    print(f"  {seconds:.1f} s, {rows[0]['moves']:.3g} moves")
    for row in rows:
        found, error = row["molecules_per_cell"], row["loading_err"] / row["loading_mol_kg"]
        print(
            f"  {row['guest']}: {found:.3f} +- {found * error:.3f} ({row['status']}); "
            "RASPA3's manual has {} +- {}".format(*theirs[row["guest"]])
        )


def gpu_gcmc_ethane_ethene(folder):
    options = "--mixture ethane:0.5,ethene:0.5 --pressure 1bar --error 0.02"
    time_a_set("core-c2", core_hosts(folder), options, folder)
