"""The exercises of lesson 08, in order."""

# isort: skip_file
from .roots import newton_root
from .hessian import logistic_hessian
from .steps import newton_step, newton_logistic
from .convergence import convergence_order
from .backtracking import backtracking_step
