"""Prints each case's time under CUDA over its time under OpenCL, from two files that `clrs-bench --tsv` wrote.

python3 test/bench/compare.py CUDA.tsv OPENCL.tsv
"""

import csv
import statistics
import sys

TARGET = 1.05


def read_times(path: str) -> dict[str, float]:
    with open(path, newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["case"]: float(row["ms"]) for row in rows if row["implementation"] == "clrs"}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    cuda, opencl = read_times(sys.argv[1]), read_times(sys.argv[2])
    ratios = {case: ms / opencl[case] for case, ms in cuda.items() if case in opencl}
    if not ratios:
        sys.exit("The files have no case in common.")
    print(f"{'case':30} {'CUDA ms':>9} {'OpenCL ms':>9} {'ratio':>6}")
    for case, ratio in sorted(ratios.items(), key=lambda item: item[1]):
        print(f"{case:30} {cuda[case]:9.4f} {opencl[case]:9.4f} {ratio:6.3f}{' MISSED' if ratio > TARGET else ''}")
    met = sum(ratio <= TARGET for ratio in ratios.values())
    print(f"{met} of {len(ratios)} cases are within {TARGET}; the median is {statistics.median(ratios.values()):.3f}")


if __name__ == "__main__":
    main()
