"""The course's methods as estimators for real data, with scikit-learn's conventions."""

from cs229lib.models.errors import DivergenceError, FitWarning, NotFittedError, SeparableError
from cs229lib.models.linear import LinearRegression
from cs229lib.models.local import LocallyWeightedRegression
from cs229lib.models.logistic import LogisticRegression
