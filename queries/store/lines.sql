-- A row per exported line: the columns of the costs and amortized_costs views.
select {{names columns}} from ({{include "store/each_line.sql" .}})
