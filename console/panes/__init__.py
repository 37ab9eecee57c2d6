"""One module for each pane of the main screen."""
