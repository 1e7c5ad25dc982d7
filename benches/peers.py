"""lightmotif, MOODS and memelite, driven as their users drive them, for `cargo bench --bench compare`.

peers.py rescan TOOL MOTIFS.json FASTA   for each motif: the best time of three in memory, and the hits
peers.py scan MOTIFS.json FASTA          lightmotif from file to file, at p = 1e-4
peers.py variants VCF MOTIFS.json FASTA  MOODS on the variants and the reference, at p = 1e-3, with no pairing or output
peers.py similar MOTIFS.json THREADS     memelite on all pairs of motifs: the best time of three, once it is warm
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

import lightmotif


class Motif(TypedDict):
    id: str
    letters: str
    # A row for each letter: log2 odds for `rescan`, counts for the rest.
    rows: list[list[float]]
    threshold: float


def records(path: str) -> Iterator[tuple[str, str]]:
    for record in Path(path).read_text()[1:].split("\n>"):
        header, _, lines = record.partition("\n")
        yield header.split()[0], lines.replace("\n", "").upper()


def by_letter(motif: Motif) -> dict[str, list[float]]:
    return dict(zip(motif["letters"], motif["rows"]))


def lightmotif_counter(sequence: str, protein: bool) -> Callable[[Motif], int]:
    striped = lightmotif.stripe(sequence, protein=protein)

    def count(motif: Motif) -> int:
        # An unknown letter must rule a window out, as it does in the other tools.
        unknown = {"X" if protein else "N": [float("-inf")] * len(motif["rows"][0])}
        pssm = lightmotif.ScoringMatrix(by_letter(motif) | unknown, protein=protein)
        if protein:
            return len(pssm.calculate(striped).threshold(motif["threshold"]))
        strands = (pssm, pssm.reverse_complement())
        return sum(len(list(lightmotif.scan(strand, striped, threshold=motif["threshold"]))) for strand in strands)

    return count


def moods_counter(sequence: str) -> Callable[[Motif], int]:
    import MOODS.scan
    import MOODS.tools

    def count(motif: Motif) -> int:
        scanner = MOODS.scan.Scanner(7)
        strands = [motif["rows"], MOODS.tools.reverse_complement(motif["rows"], 4)]
        scanner.set_motifs(strands, [0.25] * 4, [motif["threshold"]] * 2)
        return sum(map(len, scanner.scan(sequence)))

    return count


def rescan(tool: str, motifs: list[Motif], path: str) -> None:
    protein = len(motifs[0]["letters"]) > 4
    unknown = "X" if protein else "N"
    known = str.maketrans({chr(code): unknown for code in range(128) if chr(code) not in motifs[0]["letters"]})
    sequence = unknown.join(letters for _, letters in records(path)).translate(known)
    count = moods_counter(sequence) if tool == "moods" else lightmotif_counter(sequence, protein)
    for motif in motifs:
        times = []
        for _ in range(3):
            started = time.perf_counter()
            hits = count(motif)
            times.append(time.perf_counter() - started)
        print(min(times), hits)


def scan(motifs: list[Motif], path: str) -> None:
    matrices: list[tuple[str, str, Any, float]] = []
    for motif in motifs:
        counts = {letter: [round(count) for count in row] for letter, row in by_letter(motif).items()}
        pssm = lightmotif.CountMatrix(counts).normalize(0.025).log_odds()
        threshold = pssm.score(1e-4)
        matrices += [(motif["id"], "+", pssm, threshold), (motif["id"], "-", pssm.reverse_complement(), threshold)]
    for name, sequence in records(path):
        striped = lightmotif.stripe(sequence)
        for motif_id, strand, pssm, threshold in matrices:
            hits = lightmotif.scan(pssm, striped, threshold=threshold)
            sys.stdout.writelines(f"{motif_id}\t{name}\t{hit.position}\t{strand}\t{hit.score:.4f}\n" for hit in hits)


def variants(vcf: str, motifs: list[Motif], path: str) -> None:
    import MOODS.scan
    import MOODS.tools

    even = [0.25] * 4
    matrices = [MOODS.tools.log_odds(motif["rows"], even, 0.1) for motif in motifs]
    thresholds = [MOODS.tools.threshold_from_p(matrix, even, 1e-3) for matrix in matrices]
    scanner = MOODS.scan.Scanner(7)
    scanner.set_motifs(matrices + [MOODS.tools.reverse_complement(one, 4) for one in matrices], even, thresholds * 2)

    rows = (line.split("\t") for line in Path(vcf).read_text().splitlines() if not line.startswith("#"))
    changes = [MOODS.tools.variant(int(row[1]) - 1, int(row[1]), row[4]) for row in rows]
    _, sequence = next(records(path))
    print(sum(map(len, scanner.scan(sequence))), sum(map(len, scanner.variant_matches(sequence, changes))))


def similar(motifs: list[Motif], threads: int) -> None:
    import memelite
    import numpy

    counts = [numpy.array(motif["rows"]) for motif in motifs]
    shares = [table / table.sum(axis=0) for table in counts]
    times = []
    for _ in range(4):
        started = time.perf_counter()
        memelite.tomtom(shares, shares, n_jobs=threads)
        times.append(time.perf_counter() - started)
    # The first call compiles the code.
    print(min(times[1:]))


if __name__ == "__main__":
    given: list[Motif] = json.loads(Path(sys.argv[-2]).read_text())
    if sys.argv[1] == "rescan":
        rescan(sys.argv[2], given, sys.argv[-1])
    elif sys.argv[1] == "variants":
        variants(sys.argv[2], given, sys.argv[-1])
    elif sys.argv[1] == "similar":
        similar(given, int(sys.argv[-1]))
    else:
        scan(given, sys.argv[-1])
