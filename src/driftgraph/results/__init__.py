"""One module a question: a Snapshot in, a typed result out."""
