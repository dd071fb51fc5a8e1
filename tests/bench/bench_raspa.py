"""pore-raspa on the example folders of RASPA3 and gRASPA. It needs $POREPIPE_DATA."""

import time

from loadings import DEVICE
from raspa_examples import EXAMPLES, agrees, compare


def gpu_raspa_examples(folder):
    print("  molecules a cell, with standard errors: ours | theirs, and the errors between them")
    wrong = []
    for name in EXAMPLES:
        start = time.perf_counter()
        rows = compare(name, f"--device {DEVICE} --error {EXAMPLES[name].goal}")
        print(f"  {name}: {time.perf_counter() - start:.1f} s")
        for row in rows:
            line = f"    {row['guest']:16} {row['molecules_per_cell']:8.4g} ± {row['error']:.2g}"
            if "theirs" in row:
                line += f" | {row['theirs']:.4g} ± {row['their_error']:.2g}"
                line += f", {row['errors_apart']:+.1f}"
            print(line, row["status"], flush=True)
            if "theirs" in row and not agrees(row):
                wrong.append(f"{row['guest']} in {name}")
    assert not wrong, wrong
