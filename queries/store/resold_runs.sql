-- The runs of the factories and workspaces that are a customer's. A record may give only the name, which counts if
-- nobody else in the bill has it.
with owners as (
    select distinct resource, resource_name, coalesce({{resold .Resale}}, false) as own
    from ({{range $i, $totals := .Bills}}{{if $i}} union all by name {{end}}select * from ({{$totals}}){{end}})
    where resource <> ''
)
select * from ({{.Runs}})
where resource in (
    select resource from owners group by resource having bool_and(own)
    union all
    select resource_name from owners group by resource_name having bool_and(own)
)
