"""One look for every figure: Okabe and Ito's colour-blind-safe palette, named by role."""

from typing import Any

from matplotlib.rcsetup import cycler

DATA = "#0072B2"  # blue: training examples, and class 0
MODEL = "#D55E00"  # vermilion: the hypothesis, or whatever the controls move
ERROR = "#E69F00"  # orange: residuals, and class 1
BEST = "#009E73"  # green: the optimum, or the truth
OTHER = "#CC79A7"  # purple: a rival method, or held-out data
LIGHT = "#56B4E9"  # sky blue: weights, densities and fills
GUIDE = "#9AA0A6"  # grey: contours and reference lines
INK = "#222222"

# Figures bring their own white paper, so they read the same in light and dark themes.
STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.titlesize": 11,
    "axes.edgecolor": GUIDE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[DATA]),  # a longer cycle would recolour every frame
    "xtick.color": GUIDE,
    "ytick.color": GUIDE,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "legend.frameon": False,
}
