"""Write core.jaspar.gz and annotations.tsv.gz from the JASPAR 2026 database in pyjaspar 4.0.0.

    pip install pyjaspar==4.0.0 && python regenerate.py

It keeps the latest version of each CORE matrix, grouped under a `#taxon` line. Vertebrates come first,
so that a name that several taxa share opens as the one most people mean.
"""

import gzip
import sqlite3
from importlib.resources import files
from itertools import groupby
from pathlib import Path

LATEST = """
    SELECT lower(VAL), BASE_ID, max(VERSION), NAME, MATRIX.ID
    FROM MATRIX JOIN MATRIX_ANNOTATION USING (ID)
    WHERE COLLECTION = 'CORE' AND TAG = 'tax_group'
    GROUP BY BASE_ID ORDER BY 1, 2
"""
ROW = "SELECT val FROM MATRIX_DATA WHERE ID = ? AND row = ? ORDER BY col"
TAG = "SELECT VAL FROM MATRIX_ANNOTATION WHERE ID = ? AND TAG = ? ORDER BY LOCAL_ID"
SPECIES = "SELECT SPECIES FROM MATRIX_SPECIES JOIN TAX USING (TAX_ID) WHERE ID = ? ORDER BY SPECIES"


def joined(rows: sqlite3.Cursor) -> str:
    """The distinct values of a query, in their order."""
    values = (" ".join(value.split()) for (value,) in rows if value)
    return "; ".join(dict.fromkeys(value for value in values if value))


def write(name: str, lines: list[str]) -> None:
    text = "\n".join(lines) + "\n"
    Path(__file__).with_name(name).write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    database = sqlite3.connect(str(files("pyjaspar") / "data" / "JASPAR2026.sqlite"))
    lines: list[str] = []
    annotations: list[str] = []
    rows = sorted(database.execute(LATEST), key=lambda row: row[0] != "vertebrates")
    for taxon, matrices in groupby(rows, key=lambda row: row[0]):
        lines.append(f"#taxon {taxon}")
        for _, base, version, name, key in matrices:
            lines.append(f">{base}.{version} {name}")
            tags = [joined(database.execute(TAG, (key, tag))) for tag in ("class", "family")]
            annotations.append("\t".join([f"{base}.{version}", *tags, joined(database.execute(SPECIES, (key,)))]))
            for letter in "ACGT":
                counts = " ".join(f"{count:.12g}" for (count,) in database.execute(ROW, (key, letter)))
                lines.append(f"{letter} [{counts}]")
    write("core.jaspar.gz", lines)
    write("annotations.tsv.gz", annotations)


if __name__ == "__main__":
    main()
