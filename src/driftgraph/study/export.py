"""Results in the formats of other tools."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np
import pandas as pd

from driftgraph.errors import InputError
from driftgraph.study.tables import TABLE_FORMATS, write_table

if TYPE_CHECKING:
    from driftgraph.study.api import Study

EXPORTS = (*TABLE_FORMATS, "graphml", "gexf", "vectors", "semeval")


def _edges(study: "Study", name: str) -> pd.DataFrame:
    """An edge table of the graph, with words and period names in place of state ids."""
    snapshot = study.snapshot
    states, edges = (pd.read_parquet(snapshot.stage("layers") / f"{each}.parquet") for each in ("states", name))
    names = pd.array(snapshot.period_names, "str")
    source, target = (states.iloc[edges.pop(end)] for end in ("source", "target"))
    if name == "neighbors":
        ends = {"period": names[source["period"].to_numpy()], "neighbor": target["word"].array}
    else:
        ends = {"from": names[source["period"].to_numpy()], "to": names[target["period"].to_numpy()]}
    return pd.DataFrame({"word": source["word"].array, **ends}).join(edges)


def _tables(study: "Study", words: Sequence[str] | None, kind: str) -> dict[str, pd.DataFrame]:
    snapshot = study.snapshot
    tables = {"periods": pd.DataFrame(snapshot.periods), "changes": study.changes(None, words=words)}
    tables["weak_links"] = study.weak_links(None)
    if snapshot.has_texts:
        tables["new_and_vanished"] = study.turnover(None)
    if "unavailable" not in snapshot.summary["decay"]:
        tables["decay"] = pd.DataFrame(study.decay()["curve"])
        tables["negative_relationships"] = study.dynamics(top=None)["negative"]
    if "senses" in snapshot.stages:
        tables["senses"] = study.senses.shares()
    if words or kind != "xlsx":  # every edge of a study is more than a sheet holds
        tables |= {"tiss": _edges(study, "self_similar"), "neighbors": _edges(study, "neighbors")}
    chosen = tables["changes"]["word"]
    return {name: t[t["word"].isin(chosen)] if words and "word" in t else t for name, t in tables.items()}


def _graphs(study: "Study", words: Sequence[str] | None) -> dict[str, nx.Graph]:
    """A neighbor network for each period, and all the words' TISS graphs side by side."""
    changes = study.changes(None).set_index("word")[["score", "verdict", "changed_at"]]
    chosen = list(map(study.snapshot.text, words)) if words else changes.index[:100]
    neighbors, links = _edges(study, "neighbors"), _edges(study, "self_similar")
    graphs: dict[str, nx.Graph] = {}
    for period, edges in neighbors[neighbors["word"].isin(chosen) if words else slice(None)].groupby("period"):
        edges = edges.assign(weight=edges["similarity"])
        graph = nx.from_pandas_edgelist(edges, "word", "neighbor", ["weight", "rank"], nx.DiGraph)
        for name, column in changes.items():
            known = column.dropna()
            nx.set_node_attributes(graph, dict(zip(known.index, known.tolist(), strict=True)), str(name))
        graphs[f"neighbors-{period}"] = graph
    graphs["tiss"] = nx.Graph()
    for link in links[links["word"].isin(chosen)].to_dict("records"):
        word, periods = link.pop("word"), (link.pop("from"), link.pop("to"))
        graphs["tiss"].add_nodes_from((f"{word} {period}", {"word": word, "period": period}) for period in periods)
        graphs["tiss"].add_edge(*(f"{word} {p}" for p in periods), weight=link[study.snapshot.default_weight], **link)
    return graphs


def _semeval(study: "Study", words: Sequence[str] | None) -> dict[str, str]:
    """SemEval-2020 Task 1's two answer files. A word without a score ranks last."""
    table = study.changes(None, words=words).set_index("word")
    if words:  # spelled as the task spells them
        texts = [word if study.snapshot.find(word) is None else study.snapshot.text(word) for word in words]
        table = table.loc[texts].set_axis(list(words))
    answers = {"task1": (table["verdict"] == "changed").astype(int)}
    answers["task2"] = table["score"].fillna(np.nan_to_num(table["score"].min()) - 1)
    return {task: "".join(f"{word}\t{value}\n" for word, value in column.items()) for task, column in answers.items()}


def export(study: "Study", out: Path, kind: str, words: Sequence[str] | None = None) -> list[Path]:
    """Write files of one `kind` into the folder `out`, and return their paths."""
    written: list[Path] = []

    def write(name: str, writer: Callable[..., object], *content: object) -> None:
        written.append(out / name)
        written[-1].parent.mkdir(parents=True, exist_ok=True)
        writer(*content, written[-1])

    def file_name(name: str) -> str:
        return name.replace("/", "_").replace(" ", "")

    if kind in TABLE_FORMATS:
        for name, table in _tables(study, words, kind).items():
            write(f"{name}.{kind}", write_table, table)
    elif kind in ("graphml", "gexf"):
        for name, graph in _graphs(study, words).items():
            write(f"{file_name(name)}.{kind}", nx.write_graphml if kind == "graphml" else nx.write_gexf, graph)
    elif kind == "vectors":
        for name in study.snapshot.period_names:
            write(
                f"{file_name(name)}.vec",
                lambda v, path: v.save_word2vec_format(str(path.resolve())),
                study.vectors(name),
            )
    elif kind == "semeval":
        language = {"en": "english", "de": "german", "la": "latin", "sv": "swedish"}.get(
            study.snapshot.settings["language"]
        )
        for task, text in _semeval(study, words).items():
            write(
                f"answer/{task}/{language or 'answer'}.txt", lambda t, path: path.write_text(t, encoding="utf-8"), text
            )
    else:
        raise InputError(f"There is no export {kind!r}. Choose from: {', '.join(EXPORTS)}.")
    return written
