"""The one error that the command line shows as a message, with no traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""
