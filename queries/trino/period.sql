-- The published lines of a basis and period. Client, basis and month choose the files.
select {{include "trino/cost_columns.sql" .Lacking}}, thinned_days, thinned_weekend_quantity, client from lines
where basis = {{text .Basis}}
    and month between {{text .Period.First.Month}} and {{text .Period.Last.Month}}
    {{- with .Clients}} and client in ({{texts .}}){{end}}
    {{- if not .Period.WholeMonths}} and date between {{date .Period.First}} and {{date .Period.Last}}{{end}}
    {{- with .Newest}}
    -- A question takes several queries, and all must see the files whose coverage it began with.
    and if("$file_modified_time" > timestamp {{text .}},
        fail('client ' || client || ' was published again while this question ran: ask it again'), true)
    {{- end}}
