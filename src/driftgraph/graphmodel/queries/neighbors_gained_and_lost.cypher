// The neighbors that a word has in only one of two periods, given as the ordinals $earlier and $later.
MATCH (:Word {study: $study, text: $word})-[:HAS_STATE]->(s:State)-[e:NEIGHBOR]->(n:State)
WHERE s.period = $earlier OR s.period = $later
WITH n.word AS neighbor, count(*) AS periods, min(s.period) AS period, min(e.rank) AS rank
WHERE periods = 1
RETURN neighbor, CASE WHEN period = $later THEN 'gained' ELSE 'lost' END AS change, rank
ORDER BY CASE WHEN period = $later THEN 0 ELSE 1 END, rank
