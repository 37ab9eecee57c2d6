"""Two made-up towns on one road, and an island that no road reaches.

        Altdorf            |           Neudorf
+-- Mühlenweg (one way) -->+
|                          |                          Inselweg
+------ Hauptstrasse ------+------ Hauptstrasse ------     (on its own, to the north)
"""

from itertools import count

DEPOT = 47.0, 9.0
HOUSES = {
    "Hauptstrasse 1, Altdorf": (47.0001, 9.004),
    "Hauptstrasse 1, Neudorf": (47.0001, 9.03),
    "Hauptstrasse 12a, Neudorf": (47.0001, 9.036),
    "Mühlenweg 3, Altdorf": (47.0051, 9.005),
    "Mühlenweg 5-7, Altdorf": (47.0051, 9.012),
    "Mühlenberg 3, Altdorf": (47.002, 9.0001),
    "Inselweg 2, Neudorf": (47.0301, 9.035),
}
_ROADS = [
    ({"name": "Hauptstrasse"}, [DEPOT, (47.0, 9.01), (47.0, 9.02), (47.0, 9.04)]),
    ({"name": "Mühlenberg"}, [DEPOT, (47.005, 9.0)]),
    ({"name": "Mühlenweg", "oneway": "yes"}, [(47.005, 9.0), (47.005, 9.02)]),
    ({"name": "Mühlensteg"}, [(47.005, 9.02), (47.0, 9.02)]),
    ({"name": "Inselweg"}, [(47.03, 9.03), (47.03, 9.04)]),
]
_TOWNS = {"Altdorf": (8.99, 9.021), "Neudorf": (9.021, 9.05)}


def write_tiny_map(path):
    """Houses name no town, as a third of real ones do not, and all but the last are outlines."""
    import osmium
    from osmium.osm.mutable import Node, Relation, Way

    ids, numbers = {}, count(1)

    def way(points, tags):
        return Way(
            id=next(numbers), nodes=[ids.setdefault(point, len(ids) + 1) for point in points], tags=tags
        )

    def box(south, west, north, east):
        return [(south, west), (south, east), (north, east), (north, west), (south, west)]

    ways = [way(points, {"highway": "residential", **tags}) for tags, points in _ROADS]
    node_tags = {}
    for address, (lat, lon) in HOUSES.items():
        street, _, number = address.split(",")[0].rpartition(" ")
        tags = {"addr:street": street, "addr:housenumber": number}
        if street == "Inselweg":
            node_tags[ids.setdefault((lat, lon), len(ids) + 1)] = tags
        else:
            ways.append(way(box(lat - 5e-5, lon - 5e-5, lat + 5e-5, lon + 5e-5), {"building": "yes", **tags}))
    relations = []
    for name, (west, east) in _TOWNS.items():
        middle = ids.setdefault((46.995, (west + east) / 2), len(ids) + 1)
        node_tags[middle] = {"place": "village", "name": name}
        ways.append(way(box(46.99, west, 47.04, east), {}))
        tags = {"type": "boundary", "boundary": "administrative", "admin_level": "8", "name": name}
        relations.append(Relation(id=next(numbers), members=[("w", ways[-1].id, "outer")], tags=tags))
    with osmium.SimpleWriter(str(path)) as writer:
        for (lat, lon), number in ids.items():
            writer.add_node(Node(id=number, location=(lon, lat), tags=node_tags.get(number, {})))
        for each in ways:
            writer.add_way(each)
        for each in relations:
            writer.add_relation(each)
    return path
