"""The methods paragraph."""

from driftgraph.results.info import info as info_of
from driftgraph.storage.snapshot import Snapshot


def methods(snapshot: Snapshot, version: str) -> str:
    """A paragraph for a paper. It names no file, since a report is passed on."""
    info, settings = info_of(snapshot), snapshot.settings
    periods = f"{len(info['periods'])} periods, from {info['periods'][0]['name']} to {info['periods'][-1]['name']}"
    tiss = "Self-similarity graphs and their decay follow Eger and Mehler (2016)"
    if not info["corrected"]:
        return f"We analyzed vectors for {periods}, with driftgraph {version}. {tiss}, with no correction for noise."
    steps = {
        "where": f"Only texts with {', '.join(settings.where)} were used.",
        "lemmatize": "Words were lemmatized.",
        "spelling": "Spellings were normalized by a list.",
        "terms": "Listed multiword terms count as one word.",
        "classes": f"Only these word classes were studied: {', '.join(settings.classes)}.",
        "within": f"Uses were compared only within each value of {settings.within}.",
        "control": "Vectors were also trained on shuffled dates, as a control.",
    }
    return " ".join(
        [
            f"We analyzed {info['documents']:,} documents ({info['tokens']:,} tokens) in {periods}, with driftgraph "
            f"{version} and seed {settings.seed}. The {info['words']:,} words studied occur at least "
            f"{settings.min_count} times in a period, and {info['core_words']:,} of them in every period.",
            *(sentence for name, sentence in steps.items() if getattr(settings, name)),
            f"Vectors were trained for each period with word2vec ({settings.model}, {settings.dimensions} "
            f"dimensions, window {settings.window}, {settings.epochs or 5} epochs; Mikolov et al. 2013).",
            "Each use of a word was embedded as the mean of its context words in one space for all periods (Khodak et "
            f"al. 2018). Change was estimated from pairs of different units of evidence ({info['unit']}), "
            "which removes the bias of small samples, and was tested by flipping the units' signs. "
            "q-values follow Benjamini and Hochberg (1995).",
            f"{tiss}, with {snapshot.default_weight} weights.",
            *(["Tagged senses extend the method of Komiya et al. (2022)."] * ("senses" in snapshot.stages)),
        ]
    )
