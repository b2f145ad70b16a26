"""Colours of the figures. They follow the Okabe-Ito set, which colour-blind readers tell apart."""

INK = "#1b2430"
MUTED = "#586474"
BLUE = "#0072b2"
ORANGE = "#b85000"
