"""The schema, one interface to a graph database, and its Neo4j and embedded sides."""
