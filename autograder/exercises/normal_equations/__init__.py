"""The exercises of lesson 04, in the order in which it asks them."""

# isort: skip_file
from autograder.exercises.normal_equations.traces import trace_of_product, matrix_gradient
from autograder.exercises.normal_equations.identities import (
    grad_trace_ab,
    grad_trace_aatc,
    grad_trace_abatc,
)
from autograder.exercises.normal_equations.four_lines import (
    cost_matrix_form,
    cost_terms,
    cost_term_gradients,
    normal_system,
)
from autograder.exercises.normal_equations.solving import normal_equations, min_norm_solution
from autograder.exercises.normal_equations.redundancy import redundant_columns
