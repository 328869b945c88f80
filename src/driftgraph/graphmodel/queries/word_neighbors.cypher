// One word's nearest neighbors in each period.
MATCH (:Word {study: $study, text: $word})-[:HAS_STATE]->(s:State)-[e:NEIGHBOR]->(n:State)
RETURN s.period AS period, e.rank AS rank, n.word AS neighbor, e.similarity AS similarity
ORDER BY period, rank
