"""Run an answer (call), then compare and diagnose it (judge). Only plain data passes between."""
