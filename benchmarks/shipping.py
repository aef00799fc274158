"""What it costs to ship and run a model, as Markdown: python benchmarks/shipping.py --data DIR [SECTION]...

It needs Linux and an otherwise idle machine, and takes about an hour on two cores. MODEL2VEC_PYTHON names a Python that
has model2vec[distill,train], if this one does not. NEWS_ROWS lowers the 200,000 rows that a saved model labels.
"""

import argparse
import tempfile
from pathlib import Path

from common.results import markdown_table
from shipped import export, service, static, streams, students
from speed import cpu

SECTIONS = {
    "export": export.rows,
    "news": students.news,
    "whole_files": students.whole_files,
    "static": static.rows,
    "streams": streams.rows,
    "service": service.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"Of {', '.join(SECTIONS)}. By default, all.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row for name in arguments.sections or SECTIONS for row in SECTIONS[name](arguments.data, Path(scratch))]
    print(f"CPU: {cpu()}\n\n{markdown_table(['measure', 'target', 'measured'], rows)}")
