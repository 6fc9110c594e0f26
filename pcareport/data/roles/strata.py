"""A survey's clusters, which may be numbered afresh in each stratum."""

from dataclasses import replace

import polars as pl

from pcareport.data.batch import Batch
from pcareport.data.table import SourceTable


def nest_clusters(table: SourceTable, strata: int, cluster: int) -> None:
    """If a cluster's name comes in several strata, each stratum's is another cluster."""

    def pairs(batch: Batch) -> pl.DataFrame:
        found = {"stratum": batch.text(strata), "cluster": batch.text(cluster)}
        return pl.DataFrame(found).drop_nulls().unique()

    def nested(batch: Batch) -> Batch:
        names = batch.text(strata) + " / " + batch.text(cluster)
        return replace(batch, texts={**batch.texts, cluster: names.fill_null(batch.text(cluster))})

    found = table.batches.fold(pairs, lambda a, b: pl.concat([a, b]).unique())
    if strata != cluster and found["cluster"].is_duplicated().any():
        table.batches.apply(nested)
