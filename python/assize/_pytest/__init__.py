"""The parts of the pytest plugin that only a project which uses it loads."""
