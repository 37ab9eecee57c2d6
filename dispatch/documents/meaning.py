"""Search by meaning, with the `semantic` extra. The model knows only English, so only that gets vectors."""

import os
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import TYPE_CHECKING, Any

from data.documents import passages
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
_DIMENSIONS = 384
_SCALE = 400  # a unit vector's components stay under about 0.3, so this fills a byte
_BATCH = 32
_LOADING = Lock()


def enabled() -> bool:
    return os.environ.get("ROUTE_SEMANTIC") != "off" and find_spec("fastembed") is not None


def update_vectors(desk: Desk, account: str, most: int | None = None) -> int:
    """Give vectors to so many of the passages that lack one, and return how many still do."""
    due = passages.without_vector(desk.db, account)
    now = due[:most]
    for start in range(0, len(now), _BATCH):
        desk.check_cancelled()
        desk.progress(start / len(now), f"Reading for meaning: {start:,} of {len(now):,} passages")
        rows = passages.passages_by_id(desk.db, account, now[start : start + _BATCH])
        vectors = [_embed(f"{row.section}\n{row.text}") * _SCALE for row in rows.values()]
        packed = (vector.round().clip(-127, 127).astype("int8").tobytes() for vector in vectors)
        with desk.db.transaction():
            passages.put_vectors(desk.db, account, list(rows), packed)
    return len(due) - len(now)


def similarities(desk: Desk, account: str, query: str) -> dict[int, float]:
    """The cosine between the query and each passage that has a vector."""
    import numpy as np

    vectors = passages.vectors_of(desk.db, account)
    if not vectors:
        return {}
    matrix = np.frombuffer(b"".join(vectors.values()), np.int8).reshape(-1, _DIMENSIONS)
    cosines = np.einsum("ij,j->i", matrix, _embed(query) / _SCALE)
    return dict(zip(vectors, cosines.tolist(), strict=True))


def _embed(text: str) -> "NDArray[np.float32]":
    with _LOADING:
        model = _model()
    if isinstance(model, Exception):
        raise DispatchError(f"The model {MODEL} could not be loaded: {str(model)[:200]}") from model
    vector: NDArray[np.float32] = next(iter(model.embed([text]))).astype("float32")
    return vector


@cache
def _model() -> Any:
    """Downloaded at first use. A failure is kept, so that a machine without a network waits only once."""
    from platformdirs import user_cache_path

    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        TextEmbedding.add_custom_model(
            MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), _DIMENSIONS, "onnx/model_quantized.onnx"
        )
        folder = os.environ.get("ROUTE_MODELS") or user_cache_path("routedesk", appauthor=False) / "models"
        return TextEmbedding(MODEL, cache_dir=str(folder), threads=1)
    except Exception as error:  # the network, the disk and the runtime each raise their own kinds
        return error
