from driftgraph.cli import main

main(prog_name="driftgraph")
