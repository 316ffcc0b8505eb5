-- The days and cost of each value of a dimension, on the resources that have had more than one.
select resource, label, "month", days, cast(cost as varchar)
from (
    select *, min(lower(label)) over (partition by resource) <> max(lower(label)) over (partition by resource) as changed
    from (
        select resource, max({{.Scope.Value .By}}) as label, "month", {{bitOr "days"}} as days, sum(cost) as cost
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource <> ''
        group by resource, {{.Scope.Key .By}}, "month"
    )
)
where changed
order by resource, "month", label
