"""Writes testdata/IRMOF-1.cssr from the structure of Eddaoudi et al., Science 295, 469 (2002)."""

from itertools import permutations, product

EDGE = 25.832
SITES = [
    ("Zn", (0.2934, 0.2066, 0.2066)),
    ("O", (0.25, 0.25, 0.25)),
    ("O", (0.2819, 0.2181, 0.134)),
    ("C", (0.25, 0.25, 0.1113)),
    ("C", (0.25, 0.25, 0.0538)),
    ("C", (0.2829, 0.2171, 0.0269)),
    ("H", (0.3049, 0.1951, 0.0448)),
]
FACE_CENTRES = [(0, 0, 0), (0, 0.5, 0.5), (0.5, 0, 0.5), (0.5, 0.5, 0)]


def orbit(site):
    """Fm-3m permutes the axes, changes their signs, and adds a face centre."""
    images = product(permutations(site), product((1, -1), repeat=3), FACE_CENTRES)
    return sorted({tuple(round((s * x + t) % 1, 5) for x, s, t in zip(*image)) for image in images})


atoms = [(element, place) for element, site in SITES for place in orbit(site)]
print(f"{'':38}{EDGE:8.3f}{EDGE:8.3f}{EDGE:8.3f}")
print(f"{'':21}{90:8.3f}{90:8.3f}{90:8.3f}    SPGR =  1 P 1         OPT = 1")
print(f"{len(atoms):4}   0 IRMOF-1")
print("     0 Eddaoudi et al., Science 295, 469 (2002)")
for serial, (element, (x, y, z)) in enumerate(atoms, 1):
    print(f"{serial:4} {element:4}  {x:9.5f} {y:9.5f} {z:9.5f} {'   0' * 8} {0:7.3f}")
