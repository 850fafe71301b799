"""A course folder: its settings, its released lessons, its gradebook and its grading runs.

`release` and `grading` are the two commands. Only `plugins` imports nbgrader at its top, for that
import alone takes longer than grading a submission.
"""

from autograder.classroom.course.folder import Course
from autograder.classroom.course.results import ItemResult, LessonResult, StudentResult
from autograder.classroom.course.settings import Late, Settings
