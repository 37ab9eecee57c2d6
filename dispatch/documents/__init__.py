"""Account documents: kept whole, split into passages, and searched one account at a time."""
