"""What works beside the screen: a thread for the desk, and the two servers."""
