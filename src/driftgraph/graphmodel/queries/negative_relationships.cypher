// Pairs that move apart: negative VAR coefficients (Eger & Mehler, section 4.2).
// p_nominal overstates the evidence. Only q, which a study built with --control has, can show significance.
MATCH (w:Word {study: $study})-[e:DEPENDS_ON]->(n:Word)
WHERE e.coefficient < 0
RETURN w.text AS word, n.text AS neighbor, e.lag AS lag, e.coefficient AS coefficient,
       e.p_nominal AS p_nominal, e.q AS q
ORDER BY p_nominal, word, neighbor, lag
LIMIT $top
