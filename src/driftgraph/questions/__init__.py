"""One module a question: a Snapshot in, a typed result out. The measuring is left to `analytics`."""
