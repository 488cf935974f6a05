"""Textbook reactions on random building blocks. Nobody has run them: they are text for a tokenizer."""

import random
from pathlib import Path

from samples.files import write_json_lines

SPLIT_ROWS = {"train": 3200, "validation": 400, "test": 400}

SUBSTITUENTS = ["F", "Cl", "C", "OC", "C#N", "C(F)(F)F", "OC(F)F", "S(C)(=O)=O", "C(C)C", "OCC", "N(C)C", "C(=O)OC"]
# The first atom carries the bond `@`. `%` is a ring number, and `X` a substituent.
RINGS = [
    "c%@ccc(X)cc%",
    "c%@cccc(X)c%",
    "c%@ccccc%X",
    "c%@cc(X)cc(X)c%",
    "c%@ccc(X)c(X)c%",
    "c%@ccc(X)nc%",
    "c%@cncc(X)c%",
    "c%@cnc(X)nc%",
    "c%@ccc(X)s%",
    "c%@cnn(C)c%",
    "c%@ccc3OCOc3c%",
    "c%@ccc3ccccc3n%",
    "c%@ccc3[nH]ccc3c%",
]
CHAINS = ["CC", "CCC", "CC(C)C", "CCOC", "CC1CC1", "C1CCCCC1", "C1CCOCC1", "CCN1CCOCC1", "CC(F)(F)F", "C[C@@H]1CCCO1"]
LINKERS = ["C", "CC", "[C@H](C)", "[C@@H](C)", "CCO", "CCC"]

# Reactants and product. `{a}` and `{b}` are alkyl groups; `{ar}` is a ring, and `{coupled}` that ring bound to `{br}`.
TEMPLATES = {
    "amide coupling": ("O=C(O){ar}.N{a}", "O=C(N{a}){ar}"),
    "esterification": ("O=C(O){ar}.O{a}", "O=C(O{a}){ar}"),
    "Suzuki coupling": ("Br{ar}.OB(O){br}", "{coupled}"),
    "Buchwald-Hartwig amination": ("Br{ar}.N({a}){b}", "N({a})({b}){ar}"),
    "reductive amination": ("O=C{ar}.N{a}", "C(N{a}){ar}"),
    "Williamson ether synthesis": ("O{ar}.Br{a}", "O({a}){ar}"),
    "sulfonamide formation": ("O=S(=O)(Cl){ar}.N{a}", "O=S(=O)(N{a}){ar}"),
    "urea formation": ("O=C=N{ar}.N{a}", "O=C(N{a})N{ar}"),
    "Boc removal": ("CC(C)(C)OC(=O)N({a}){b}", "N({a}){b}"),
    "nitro reduction": ("O=[N+]([O-]){ar}", "N{ar}"),
    "Sonogashira coupling": ("I{ar}.C#C{a}", "C(#C{a}){ar}"),
}


def ring(rng: random.Random, number: int) -> str:
    """A substituted ring that still has its `@`."""
    smiles = rng.choice(RINGS).replace("%", str(number))
    while "X" in smiles:
        smiles = smiles.replace("X", rng.choice(SUBSTITUENTS), 1)
    return smiles


def alkyl(rng: random.Random) -> str:
    """A chain, or a linker with a ring at its end."""
    return rng.choice(CHAINS) if rng.random() < 0.4 else rng.choice(LINKERS) + ring(rng, 1).replace("@", "")


def reaction(rng: random.Random) -> dict[str, str]:
    """One row: reactants joined with dots, and their product."""
    name = rng.choice(list(TEMPLATES))
    first, second = ring(rng, 1), ring(rng, 2).replace("@", "")
    groups = {
        "a": alkyl(rng),
        "b": alkyl(rng),
        "ar": first.replace("@", ""),
        "br": second,
        "coupled": first.replace("@", f"(-{second})"),
    }
    source, target = (side.format(**groups) for side in TEMPLATES[name])
    return {"source": source, "target": target, "reaction": name}


def write_reactions(folder: Path, rng: random.Random) -> None:
    """No reaction occurs twice, in one split or across them."""
    seen: set[str] = set()
    for split, count in SPLIT_ROWS.items():
        rows: list[dict[str, str]] = []
        while len(rows) < count:
            row = reaction(rng)
            if row["source"] not in seen:
                seen.add(row["source"])
                rows.append(row)
        write_json_lines(folder / f"{split}.jsonl", rows)
