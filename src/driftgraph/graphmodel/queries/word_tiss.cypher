// One word's TISS graph: how like itself it is between each pair of periods.
MATCH (:Word {study: $study, text: $word})-[:HAS_STATE]->(a:State)-[e:SELF_SIMILAR]->(b:State),
      (a)-[:IN_PERIOD]->(earlier:Period), (b)-[:IN_PERIOD]->(later:Period)
RETURN earlier.name AS `from`, later.name AS `to`, e.lag AS lag, e.raw AS raw, e.corrected AS corrected
ORDER BY earlier.ordinal, later.ordinal
