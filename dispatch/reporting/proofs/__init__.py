"""Proofs of delivery: what drivers recorded at an order's doors, as a PDF."""
