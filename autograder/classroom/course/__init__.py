"""A course folder: its settings, its released lessons, its gradebook and its grading runs.

Nothing here imports nbgrader except `release` and `plugins`, for that import alone takes longer
than grading a submission.
"""

from autograder.classroom.course.folder import Course
from autograder.classroom.course.results import ItemResult, LessonResult, StudentResult
from autograder.classroom.course.settings import Late, Settings
