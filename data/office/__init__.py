"""Settings, hosts, the history of changes, and restoring a backup."""
