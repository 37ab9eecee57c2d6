"""Travel on real roads, from an OSRM server or an OSRM graph on disk."""
