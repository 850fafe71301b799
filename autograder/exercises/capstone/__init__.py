"""Lesson 09: open-ended problems, each scored against a baseline on the same splits."""

# isort: skip_file
from autograder.exercises.capstone.houses import PRICE_HOUSES
from autograder.exercises.capstone.tumors import DIAGNOSE_TUMORS
from autograder.exercises.capstone.curves import LOCAL_LOGISTIC
