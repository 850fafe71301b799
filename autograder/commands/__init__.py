"""One module for each `cs229` command. Heavy imports wait until the command runs."""
