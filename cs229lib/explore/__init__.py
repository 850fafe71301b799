"""The course's figures and explorers: a module a lesson, all drawn through one `Frame`."""
