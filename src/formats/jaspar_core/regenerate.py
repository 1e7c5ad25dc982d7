"""Write core.jaspar.gz from the JASPAR 2026 database in pyjaspar 4.0.0.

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


def main() -> None:
    database = sqlite3.connect(str(files("pyjaspar") / "data" / "JASPAR2026.sqlite"))
    lines: list[str] = []
    rows = sorted(database.execute(LATEST), key=lambda row: row[0] != "vertebrates")
    for taxon, matrices in groupby(rows, key=lambda row: row[0]):
        lines.append(f"#taxon {taxon}")
        for _, base, version, name, key in matrices:
            lines.append(f">{base}.{version} {name}")
            for letter in "ACGT":
                counts = " ".join(f"{count:.12g}" for (count,) in database.execute(ROW, (key, letter)))
                lines.append(f"{letter} [{counts}]")
    text = "\n".join(lines) + "\n"
    Path(__file__).with_name("core.jaspar.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
