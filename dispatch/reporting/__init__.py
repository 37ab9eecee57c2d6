"""What drivers and customers see on their pages, and what drivers report from them."""
