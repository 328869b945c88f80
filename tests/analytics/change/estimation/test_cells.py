import numpy as np
import pytest
import simulation

from driftgraph.analytics.change.estimation.cells import gather_cells, sum_by_segment
from driftgraph.analytics.change.estimation.sampling import Sample


def test_a_residual_is_a_cells_weighted_mean_less_its_style_and_its_stratums_mean():
    world, rng = simulation.world(periods=2, documents=12, sentences=20), np.random.default_rng(0)
    every = np.arange(24)
    prepared = world.prepared(cluster=every // 4, stratum=every % 2, copies=1 + every % 3)
    units, space, styles = prepared.units, world.space, prepared.styles
    places = world.places(rng.random(len(world.topic)) < 0.3)
    weights, segment = rng.uniform(0.5, 1, len(places)), units.segment_at(places)
    mentions = sum_by_segment(world.tokens, Sample(0 * places, places, segment, weights), 1, space, units)
    cells = gather_cells(mentions, units, styles)

    vectors = space.sum_uses(space.rows_around(world.tokens, places), np.arange(len(places)), len(places))
    means, cell_weights = [], []
    for cell in cells.cell:
        documents = [each for each in np.unique(segment) if units.cell_of_segment[each] == cell]
        uses = np.array([weights[segment == each].sum() for each in documents])
        worth = uses / (1 + 0.3 * np.maximum(uses - 1, 0)) / units.copies[documents]
        of_documents = [np.average(vectors, axis=0, weights=weights * (segment == each)) for each in documents]
        means.append(np.average(of_documents, axis=0, weights=worth) - styles.means[styles.of_segment[documents[0]]])
        cell_weights.append(worth.sum() / (1 + 0.05 * max(worth.sum() - 1, 0)))
    assert cells.weight == pytest.approx(cell_weights)
    for row, stratum in enumerate(cells.stratum):
        usual = np.average(means, axis=0, weights=cells.weight * (cells.stratum == stratum))
        np.testing.assert_allclose(cells.residuals[row], cells.weight[row] * (means[row] - usual), atol=1e-5)
