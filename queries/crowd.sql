-- The owners of the largest rows, by their hashes, and the number of all rows.
select cast(owner as varchar), cast(sum(count(*)) over () as bigint)
from (
    select owner, abs(sum(signed)) as weight, sum(latest) as latest
    from (
    {{- range $i, $p := .Periods}}{{if $i}}
        union all{{end}}
        select {{hash $.Owners}} as owner, {{hash $.Meters}} as of_meter, {{.Sign}} * cost as signed,
            {{if gt .Sign 0}}cost{{else}}0{{end}} as latest
        from {{totals ($.Scope.During .Period)}}
    {{- end}}
    )
    group by owner, of_meter
)
group by owner
order by max(weight) desc, max(latest) desc, owner
limit {{.Most}}
