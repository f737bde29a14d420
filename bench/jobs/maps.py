"""Objects used as maps: a row for each counter that a host reports. Polars has no map, so it unpivots."""

import random

SIZES = {"small": 10, "medium": 1_000, "large": 250_000}
NAMES = [f"{part}.{what}" for part in ("cpu", "disk", "net", "heap") for what in ("used", "free", "errors", "waits", "peak")]


def row(i: int, r: random.Random) -> dict:
    present = NAMES if i == 0 else [name for name in NAMES if r.random() < 0.5] or NAMES[:1]
    return {"id": i, "host": f"node-{r.randint(1, 500)}", "counters": {name: r.randint(0, 10**6) for name in present}}


# A profile gives this object as a STRUCT, which cannot be exploded.
SCHEMA = "id BIGINT, host STRING, counters MAP<STRING, BIGINT>"

PLAN = [
    {"op": "explode", "column": "counters", "outputColumns": ["name", "count"]},
    {"op": "where", "condition": "count > 500000"},
]

DUCKDB = """SELECT id, host, entry.key AS name, entry.value AS count
            FROM (SELECT id, host, unnest(map_entries(counters::MAP(VARCHAR, BIGINT))) AS entry FROM {source})
            WHERE entry.value > 500000"""


def polars(frame):
    import polars as pl

    return (
        frame.unnest("counters")
        .unpivot(index=["id", "host"], variable_name="name", value_name="count")
        .filter(pl.col("count") > 500000)
        .sort("id", maintain_order=True)
    )
