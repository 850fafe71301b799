"""Grading a class: intake, sandbox, gradebook, reports and LMS formats."""
