# Neo4j and the explorer, reachable from this machine only. docs/graph.md has the steps.
name: driftgraph

services:
  neo4j:
    image: neo4j:5.26.30-community
    # The image's own NEO4J_AUTH cannot hold a password with a slash, and prints one that it refuses.
    command: [sh, -c, 'neo4j-admin dbms set-initial-password -- "$$FIRST_PASSWORD" && exec neo4j console']
    environment:
      FIRST_PASSWORD: ${NEO4J_PASSWORD:?Choose a password of 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://localhost:7474"]
      interval: 3s
      retries: 40

  driftgraph:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Where a mounted folder does not keep its inode, Neo4j knows its study again by host name and path.
    hostname: driftgraph
    user: ${DRIFTGRAPH_USER:-1000:1000}
    environment:
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Choose a password of 8 or more characters}
      DRIFTGRAPH_TOKEN: ${DRIFTGRAPH_TOKEN:?Choose a token of 8 or more characters}
      STUDY: ${STUDY:-demo}
    entrypoint: [sh, -c]
    command:
      - >-
        if [ "$$STUDY" = demo ] && [ ! -e demo/driftgraph.json ]; then driftgraph demo demo --neo4j bolt://neo4j:7687; fi
        && exec driftgraph serve "$$STUDY" --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - ./data:/data
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  graph:
