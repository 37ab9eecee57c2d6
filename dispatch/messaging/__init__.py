"""Mail and SMS to customers and drivers. Nothing here is a tool, so no host can call it."""
