"""What a user can do to a study, or to files without one."""
