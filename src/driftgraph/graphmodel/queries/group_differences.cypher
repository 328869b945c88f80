// The words that groups use most differently, in the comparisons that `groups` has made.
MATCH (w:Word {study: $study})-[d:DIFFERS]->(c:Comparison)
WHERE d.score IS NOT NULL
RETURN w.text AS word, c.field AS field, c.first AS first, c.second AS second, c.within AS within, c.subset AS subset,
       d.score AS score, d.q AS q, d.verdict AS verdict, d.kind AS kind
ORDER BY score DESC, word
LIMIT $top
