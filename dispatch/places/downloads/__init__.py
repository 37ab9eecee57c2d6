"""Finding and fetching OpenStreetMap extracts on a download server such as Geofabrik's."""
