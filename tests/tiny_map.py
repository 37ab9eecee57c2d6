"""Two made-up towns on one road, and an island that no road reaches.

        Altdorf            |           Neudorf
+-- Mühlenweg (one way) -->+
|                          |                          Inselweg
+------ Hauptstrasse ------+------ Hauptstrasse ------     (on its own, to the north)
"""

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
    ({"name": "Hauptstrasse", "highway": "primary"}, [DEPOT, (47.0, 9.01), (47.0, 9.02), (47.0, 9.04)]),
    ({"name": "Mühlenberg"}, [DEPOT, (47.005, 9.0)]),
    ({"name": "Mühlenweg", "oneway": "yes"}, [(47.005, 9.0), (47.005, 9.02)]),
    ({"name": "Mühlensteg"}, [(47.005, 9.02), (47.0, 9.02)]),
    ({"name": "Inselweg"}, [(47.03, 9.03), (47.03, 9.04)]),
]
_TOWNS = {"Altdorf": (8.99, 9.021), "Neudorf": (9.021, 9.05)}


class MapWriter:
    """Collects an OpenStreetMap file. Ways that pass the same point share its node."""

    def __init__(self):
        self._nodes, self._ways, self._relations = {}, [], []

    def node(self, point, tags=()):
        number, known = self._nodes.setdefault(point, (len(self._nodes) + 1, {}))
        known.update(tags)
        return number

    def way(self, points, tags):
        self._ways.append(([self.node(point) for point in points], tags))
        return len(self._ways)

    def box(self, south, west, north, east, tags):
        return self.way([(south, west), (south, east), (north, east), (north, west), (south, west)], tags)

    def relation(self, members, tags):
        self._relations.append((members, tags))

    def boundary(self, name, level, *corners):
        tags = {"type": "boundary", "boundary": "administrative", "admin_level": level, "name": name}
        self.relation([("w", self.box(*corners, {}), "outer")], tags)

    def write(self, path):
        import osmium
        from osmium.osm.mutable import Node, Relation, Way

        with osmium.SimpleWriter(str(path)) as writer:
            for (lat, lon), (number, tags) in self._nodes.items():
                writer.add_node(Node(id=number, location=(lon, lat), tags=tags))
            for number, (nodes, tags) in enumerate(self._ways, 1):
                writer.add_way(Way(id=number, nodes=nodes, tags=tags))
            for number, (members, tags) in enumerate(self._relations, 1):
                writer.add_relation(Relation(id=number, members=members, tags=tags))
        return path


def write_tiny_map(path):
    """Houses name no town, as a third of real ones do not, and all but the last are outlines."""
    tiny = MapWriter()
    for tags, points in _ROADS:
        tiny.way(points, {"highway": "residential", **tags})
    for address, (lat, lon) in HOUSES.items():
        street, _, number = address.split(",")[0].rpartition(" ")
        tags = {"addr:street": street, "addr:housenumber": number}
        if street == "Inselweg":
            tiny.node((lat, lon), tags)
        else:
            tiny.box(lat - 5e-5, lon - 5e-5, lat + 5e-5, lon + 5e-5, {"building": "yes", **tags})
    for name, (west, east) in _TOWNS.items():
        tiny.node((46.995, (west + east) / 2), {"place": "village", "name": name})
        tiny.boundary(name, "8", 46.99, west, 47.04, east)
    return tiny.write(path)
