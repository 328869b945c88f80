"""What is asked of the periods' vectors: TISS graphs, decay, the VAR model, forecasts and neighbors."""
