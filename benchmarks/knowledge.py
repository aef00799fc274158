"""Time and memory of `probase` and `numberbatch`, on generated files of the real sizes. Needs Linux.

    python benchmarks/knowledge.py [probase] [numberbatch] [--scratch DIR]

Each result is saved in benchmarks/out/ as it comes, and is not measured again until its file there is deleted.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import zsc
from zsc_knowledge.numberbatch import Numberbatch
from zsc_knowledge.probase import Probase

OUT = Path(__file__).parent / "out"
PROBASE_ROWS, INSTANCES, CONCEPTS = 33_377_320, 12_500_000, 5_380_000
NUMBERBATCH_ROWS, DIMENSIONS = 516_782, 300
ROWS_AT_ONCE = 500_000
DISTINCT_VECTORS = 5_000


def phrases(numbers: zsc.Array) -> Any:
    """A distinct two-word phrase for each number, in an alphabetical order unrelated to the numbers'."""
    import pyarrow as pa
    import pyarrow.compute as pc

    letters = np.random.default_rng(0).integers(ord("a"), ord("z") + 1, (4096, 8), dtype=np.uint8)
    words = pa.array([row.tobytes().decode() for row in letters])
    return pc.binary_join_element_wise(words.take(numbers % 4096), words.take(numbers // 4096), " ")


def skewed(random: np.random.Generator, kinds: int, size: int) -> zsc.Array:
    """Numbers below `kinds`, the low ones far commoner: a few instances have thousands of concepts, most have one."""
    return (kinds * random.random(size) ** 2).astype(np.int64)


def write_probase(path: Path, rows: int) -> None:
    import pyarrow as pa
    from pyarrow import csv

    random = np.random.default_rng(0)
    options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with path.open("wb") as file:
        for start in range(0, rows, ROWS_AT_ONCE):
            ranks = np.arange(start, min(start + ROWS_AT_ONCE, rows)) + 1
            columns = {
                "concept": phrases(skewed(random, CONCEPTS, len(ranks))),
                "instance": phrases(skewed(random, INSTANCES, len(ranks))),
                "count": np.sqrt(rows / ranks).astype(np.int64),
            }
            csv.write_csv(pa.table(columns), file, options)


def write_numberbatch(path: Path, rows: int) -> None:
    vectors = np.random.default_rng(0).normal(size=(DISTINCT_VECTORS, DIMENSIONS)) / np.sqrt(DIMENSIONS)
    numbers = [" ".join(f"{number:.4f}" for number in vector) for vector in vectors]
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.write(f"{rows} {DIMENSIONS}\n")
        for row, term in enumerate(phrases(np.arange(rows)).to_pylist()):
            file.write(f"{term.replace(' ', '_')} {numbers[row % DISTINCT_VECTORS]}\n")


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    """Call the function where nothing is open yet, and where the peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def first_use(source: zsc.KnowledgeSource) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    source.related(["anything"], 5)
    return {
        "first_use_s": time.perf_counter() - wall,
        "first_use_cpu_s": time.process_time() - cpu,
        "first_use_peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
        "cache_mb": sum(file.stat().st_size for file in zsc.cache_dir().rglob("*") if file.is_file()) / 1e6,
    }


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def probase_look_ups(source: Probase) -> dict[str, float]:
    terms = phrases(skewed(np.random.default_rng(1), INSTANCES, 3000)).to_pylist()
    singly = [seconds(source.related, [term], 5) for term in terms[:2000]]
    return {
        "look_up_median_ms": 1000 * statistics.median(singly),
        "look_up_99th_percentile_ms": 1000 * statistics.quantiles(singly, n=100)[-1],
        "1000_terms_at_once_ms": 1000 * seconds(source.related, terms[2000:], 5),
        "share_of_terms_known": len(source.related(terms, 5)) / len(set(terms)),
    }


def later_starts(path: Path) -> dict[str, float]:
    term = phrases(np.arange(1))[0].as_py()
    zsc_command = Path(sys.executable).with_name("zsc")
    command = [zsc_command, "lookup", "numberbatch", term, "--limit=1000", "--json", f"--set=numberbatch.path={path}"]

    def look_up() -> None:
        if len(json.loads(subprocess.check_output(command))) != 1000:
            raise RuntimeError(f"zsc did not find 1000 neighbours of {term!r}")

    times = [seconds(look_up) for _ in range(5)]
    return {"later_start_median_s": statistics.median(times), "later_start_slowest_s": max(times)}


def measure_probase(folder: Path, scale: float) -> dict[str, float]:
    path, rows = folder / "probase.txt", int(PROBASE_ROWS * scale)
    in_new_process(write_probase, path, rows)
    return {
        "rows": rows,
        "file_mb": path.stat().st_size / 1e6,
        **in_new_process(first_use, Probase(path=path)),
        **in_new_process(probase_look_ups, Probase(path=path)),
    }


def measure_numberbatch(folder: Path, scale: float) -> dict[str, float]:
    path, rows = folder / "numberbatch.txt.gz", int(NUMBERBATCH_ROWS * scale)
    in_new_process(write_numberbatch, path, rows)
    return {
        "rows": rows,
        "file_mb": path.stat().st_size / 1e6,
        **in_new_process(first_use, Numberbatch(path=path)),
        **in_new_process(later_starts, path),
    }


def main() -> None:
    measures = {"probase": measure_probase, "numberbatch": measure_numberbatch}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", default=list(measures), help="probase, numberbatch, or both (default)")
    parser.add_argument("--scratch", type=Path, help="where to put the generated files, which are deleted afterwards")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the real row counts to generate")
    arguments = parser.parse_args()
    if unknown := set(arguments.sources) - set(measures):
        parser.error(f"cannot measure {', '.join(sorted(unknown))}")

    OUT.mkdir(exist_ok=True)
    for name in arguments.sources:
        saved = OUT / f"knowledge-{name}-{arguments.scale:g}.json"
        if not saved.exists():
            with tempfile.TemporaryDirectory(dir=arguments.scratch) as folder:
                os.environ["ZSC_CACHE_DIR"] = str(Path(folder, "cache"))
                result = measures[name](Path(folder), arguments.scale)
            saved.write_text(json.dumps(result | {"cores": os.cpu_count(), "load": os.getloadavg()[1]}, indent=2))
        print(name, saved.read_text())


if __name__ == "__main__":
    main()
