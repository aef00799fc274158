"""BERTopic as a peer. It needs `pip install bertopic`."""

from collections.abc import Sequence

import zsc


def bertopic_topics(texts: Sequence[str], vectors: zsc.Array, count: int, seed: int) -> dict[str, list[int]]:
    """Each text's topic, in the two ways that BERTopic's manual gives for a known number of topics."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from umap import UMAP

    def model(**options: object) -> BERTopic:
        # BERTopic's own settings for UMAP, with a seed.
        reduction = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=seed)
        return BERTopic(umap_model=reduction, **options)

    # The outliers count as one of `nr_topics`, and are then shared among the others.
    merging = model(nr_topics=count + 1)
    merged, _ = merging.fit_transform(list(texts), vectors)
    if -1 in merged:
        merged = merging.reduce_outliers(list(texts), merged, strategy="embeddings", embeddings=vectors)
    by_means, _ = model(hdbscan_model=KMeans(count, n_init=10, random_state=seed)).fit_transform(list(texts), vectors)
    return {"default": list(map(int, merged)), "k-means": list(map(int, by_means))}
