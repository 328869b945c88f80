"""A study on disk and in its database: the manifest, the stages, and one version open for reading."""
