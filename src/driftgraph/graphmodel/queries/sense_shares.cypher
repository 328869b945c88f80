// The share of each of a word's senses in each period, with a 95% interval.
MATCH (:Word {study: $study, text: $word})-[:HAS_SENSE]->(s:Sense)-[e:ATTESTED]->(p:Period)
RETURN s.kind AS kind, s.name AS sense, p.name AS period, e.count AS uses, e.share AS share,
       e.low AS low, e.high AS high
ORDER BY kind, sense, p.ordinal
