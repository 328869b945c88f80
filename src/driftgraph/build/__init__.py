"""One module a stage, and the commands that chain them."""
