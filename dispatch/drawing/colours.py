"""The colours of a plan. A vehicle has the same one in the console and in `show_plan`."""

ON_DARK = "#5fb3f9 #f7a55b #6fd3a0 #d79bf5 #e6d36a #58d3dc #f590b8 #a9c966 #9aa5fb #d4ae8c".split()  # noqa: SIM905
ON_LIGHT = "#1565c0 #b45309 #0f7b4f #8e35b8 #857000 #00798a #b8306f #55750a #4a4fd0 #85552f".split()  # noqa: SIM905

# Of `show_plan` alone, each on light and on dark.
TONES = {
    "paper": ("#ffffff", "#171b22"),
    "land": ("#f3f3ef", "#1e242e"),
    "road": ("#d9d7cf", "#353e4c"),
    "rule": ("#e3e5e8", "#303846"),
    "ink": ("#1f2733", "#e3e8f0"),
    "muted": ("#5f6b7a", "#96a1b2"),
    "warn": ("#c77700", "#f2c14e"),
    "bad": ("#c62828", "#ff7b7b"),
}
