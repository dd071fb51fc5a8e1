"""pyeqeq, from PyPI, with our parameters. It builds only for Python 3.10 and older, so it runs in the
interpreter that $PYEQEQ_PYTHON names."""

import json
import os

from support import read_rows, shell

PYTHON = os.environ.get("PYEQEQ_PYTHON")
SCRIPT = """
import json, time, pyeqeq
start = time.perf_counter()
charges = pyeqeq.run_on_cif("x.cif", charge_precision=6, ewald_splitting={}, num_cells_real={},
    num_cells_freq={}, ionization_data_path="energies", charge_data_path="centers", verbose=False)
print(json.dumps([charges, time.perf_counter() - start]))
"""


def charges_and_seconds(host, folder):
    assert PYTHON, "PYEQEQ_PYTHON must name an interpreter that has pyeqeq"
    rows = read_rows(shell("charges --print-parameters").stdout)[:84]
    energies = []
    for number, row in enumerate(rows, 1):
        steps = [1.0] * 9
        steps[int(row["center"])], steps[int(row["center"]) + 1] = (
            row["reaching_eV"],
            row["leaving_eV"],
        )
        energies.append("\t".join(map(str, [number, row["element"], "ok", *steps])) + "\n")
    (folder / "energies").write_text("".join(energies))
    (folder / "centers").write_text("".join(f"{r['element']} {int(r['center'])}\n" for r in rows))
    names = [
        f"_cell_{kind}"
        for kind in "length_a length_b length_c angle_alpha angle_beta angle_gamma".split()
    ]
    lines = ["data_x", *(f"{name} {value}" for name, value in zip(names, host.parameters)), "loop_"]
    lines += [
        f"_atom_site_{name}" for name in ("label", "type_symbol", "fract_x", "fract_y", "fract_z")
    ]
    lines += [
        f"{e}{i} {e} {x:.9f} {y:.9f} {z:.9f}"
        for i, (e, (x, y, z)) in enumerate(zip(host.elements, host.fractions % 1))
    ]
    (folder / "x.cif").write_text("\n".join(lines) + "\n")
    # The fewest cells at which both of its sums have fallen to about exp(-9).
    narrowest, longest = host.widths.min(), max(host.parameters[:3])
    real = int(-(-9 // narrowest)) + (narrowest < 18)
    splitting = real * narrowest / 3
    waves = int(3 * longest / (3.14 * splitting)) + 1
    script = SCRIPT.format(splitting, real, waves)
    return json.loads(shell("{} -c {}", PYTHON, script, cwd=folder).stdout.splitlines()[-1])
