"""Running the office: settings, backups, hosts, exports, the history and undo."""
