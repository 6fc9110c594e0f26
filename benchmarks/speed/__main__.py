"""Print the tables of docs/speed.md."""

import argparse
import compileall
import logging
import secrets
import sysconfig
import tempfile
from pathlib import Path

import pcareport
from benchmarks.speed import methods, peers
from benchmarks.speed.growth import ROWS, VARIABLES, growth

RACES = {each.__name__: each for each in (*peers.RACES, *methods.RACES)}


def main() -> None:
    known = [*RACES, "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=known, default=known)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    chosen = parser.parse_args()
    logging.getLogger("pcareport").setLevel(logging.ERROR)
    for code in (sysconfig.get_path("purelib"), Path(pcareport.__file__).parent):
        compileall.compile_dir(code, quiet=2, workers=0)
    print(f"Seed {chosen.seed}\n")
    print("| Work | pcareport | Peer | Times faster | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in RACES if name in chosen.only):
            for work, ours, peer, target in RACES[name](chosen.seed, Path(folder)):
                ratio = f"{peer.seconds / ours.seconds:.3g}" if peer else ""
                print(f"| {work} | {ours} | {peer or ''} | {ratio} | {target} |", flush=True)
        if "growth" in chosen.only:
            sizes = " | ".join(f"{n:,} × {VARIABLES}" for n in (ROWS, 10 * ROWS))
            print(f"\n| Work | {sizes} | Growth |\n|---|---|---|---|")
            for work, usual, larger in growth(chosen.seed, Path(folder)):
                ratio = f"{larger.seconds / usual.seconds:.1f}"
                print(f"| {work} | {usual} | {larger} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
