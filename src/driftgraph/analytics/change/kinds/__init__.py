"""The rules that tell a change of sense from its lookalikes. Only measure.py calls them, through review.py."""
