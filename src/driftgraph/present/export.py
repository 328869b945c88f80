"""Results in the formats of other tools."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from driftgraph.declare import check_choice
from driftgraph.present.methods import methods
from driftgraph.present.tables import codebook, study_tables
from driftgraph.questions.change.changes import changes
from driftgraph.questions.graphs import edges
from driftgraph.questions.graphs.vectors import period_vectors
from driftgraph.questions.queries import as_shown
from driftgraph.storage.outputs import Writer, write_files
from driftgraph.storage.privacy import without_examples
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.tables import XLSX_ROWS, write_table, write_workbook

_SEMEVAL_LANGUAGES = {"en": "english", "de": "german", "la": "latin", "sv": "swedish"}


def _file_name(name: str) -> str:
    return name.replace("/", "_").replace(" ", "")


def _tables(snapshot: Snapshot, kind: str, words: list[str] | None) -> dict[str, Writer]:
    tables = study_tables(snapshot, words, large=True)
    named = {table.name: table.rows for table in tables} | {"codebook": codebook(tables)}
    return {f"{name}.{kind}": partial(write_table, rows) for name, rows in named.items()}


def _workbook(snapshot: Snapshot, kind: str, words: list[str] | None) -> dict[str, Writer]:
    """One file, named for its first sheet."""
    tables = study_tables(snapshot, words, large=bool(words))
    about = [("methods", methods(snapshot, version("driftgraph")))]
    about += [("warning", without_examples(each)) for each in snapshot.manifest.outline.warnings]
    about += [
        (
            "left out",
            f"{table.name} has {len(table.rows):,} rows, more than a sheet holds. Export CSV, or give --words.",
        )
        for table in tables
        if len(table.rows) > XLSX_ROWS
    ]
    tables = [table for table in tables if len(table.rows) <= XLSX_ROWS]
    sheets = {table.name: table.rows for table in tables} | {"codebook": codebook(tables)}
    sheets["about"] = pd.DataFrame(about, columns=["topic", "text"])
    return {f"{tables[0].name}.xlsx": partial(write_workbook, sheets)}


def _graphs(snapshot: Snapshot, kind: str, words: list[str] | None) -> dict[str, Writer]:
    """A neighbor network for each period, and all the words' TISS graphs side by side."""
    ranked = changes(snapshot, None).set_index("word")[["score", "verdict", "changed_at"]]
    chosen = list(map(snapshot.text, words)) if words else ranked.index[:100]
    neighbors, links = edges.neighbor_edges(snapshot), edges.tiss_edges(snapshot).dropna(axis=1, how="all")
    graphs: dict[str, nx.Graph] = {}
    for period, own in neighbors[neighbors["word"].isin(chosen) if words else slice(None)].groupby("period"):
        own = own.assign(weight=own["similarity"])
        graph = nx.from_pandas_edgelist(own, "word", "neighbor", ["weight", "rank"], nx.DiGraph)
        for name, column in ranked.items():
            known = column.dropna()
            nx.set_node_attributes(graph, dict(zip(known.index, known.tolist(), strict=True)), str(name))
        graphs[f"neighbors-{period}"] = graph
    graphs["tiss"] = nx.Graph()
    for link in links[links["word"].isin(chosen)].to_dict("records"):
        word, periods = link.pop("word"), (link.pop("from"), link.pop("to"))
        graphs["tiss"].add_nodes_from((f"{word} {period}", {"word": word, "period": period}) for period in periods)
        graphs["tiss"].add_edge(*(f"{word} {p}" for p in periods), weight=link[snapshot.default_weight], **link)
    write = nx.write_graphml if kind == "graphml" else nx.write_gexf
    return {f"{_file_name(name)}.{kind}": partial(write, graph) for name, graph in graphs.items()}


def _write_vectors(snapshot: Snapshot, period: str, path: Path) -> None:
    """word2vec's text format, the commonest word first."""
    found = period_vectors(snapshot, period)
    with path.open("w", encoding="utf-8", newline="") as file:
        print(*found.vectors.shape, file=file)
        for row in np.argsort(-found.counts, kind="stable"):
            print(found.words[row], *found.vectors[row].astype(str), file=file)


def _vectors(snapshot: Snapshot, kind: str, words: list[str] | None) -> dict[str, Writer]:
    return {f"{_file_name(name)}.vec": partial(_write_vectors, snapshot, name) for name in snapshot.period_names}


def _write_answers(answers: pd.Series, path: Path) -> None:
    path.write_text("".join(f"{word}\t{value}\n" for word, value in answers.items()), encoding="utf-8", newline="")


def _semeval(snapshot: Snapshot, kind: str, words: list[str] | None) -> dict[str, Writer]:
    """SemEval-2020 Task 1's two answer files. A word without a grade ranks last."""
    table = changes(snapshot, None, words=words).set_index("word")
    if words:  # spelled as the task spells them
        table = table.loc[[as_shown(snapshot, word) for word in words]]
        table = table.set_axis(words)
    grades = table["degree"] if "degree" in table and table["degree"].notna().any() else table["score"]
    answers = {
        "task1": (table["verdict"] == "changed").astype(int),
        "task2": grades.fillna(np.nan_to_num(grades.min()) - 1),
    }
    language = _SEMEVAL_LANGUAGES.get(snapshot.manifest.language or "", "answer")
    return {f"answer/{task}/{language}.txt": partial(_write_answers, column) for task, column in answers.items()}


EXPORTS: dict[str, Callable[[Snapshot, str, list[str] | None], dict[str, Writer]]] = {
    **dict.fromkeys(("csv", "parquet"), _tables),
    "xlsx": _workbook,
    **dict.fromkeys(("graphml", "gexf"), _graphs),
    "vectors": _vectors,
    "semeval": _semeval,
}


def export(snapshot: Snapshot, out: Path, kind: str, words: list[str] | None = None) -> list[Path]:
    """Write files of one `kind` into the folder `out`, or the workbook `out`, and return their paths."""
    check_choice("export", kind, EXPORTS)
    if out.suffix.lower() == ".xlsx" and not out.is_dir():
        return write_files(out.parent, dict.fromkeys([out.name], *_workbook(snapshot, "xlsx", words).values()))
    return write_files(out, EXPORTS[kind](snapshot, kind, words))
