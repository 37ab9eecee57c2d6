"""Plans and routes, and what is derived from them: sheets, forecasts and figures."""
