-- One period's cost by row and meter, split by all that its effects depend on.
select
    {{include "group_columns.sql" .}}, charge, unit, layout, {{if .CostsOnly}}'', ''{{else}}family, runtime{{end}}, apart, "month",
    cast(exchange_rate as varchar), {{bitOr "days"}},
    cast(sum(cost) as varchar), cast(sum(quantity) as varchar), cast(sum(weekend_quantity) as varchar)
from (
    select
        *,
        {{- if .Kept}}
        -- Here DuckDB looks a value up in a long list. In a group by, it would try every member.
        cast({{hash .Owners}} as varchar) in ({{texts .Kept}}) as is_kept,
        {{- end}}
        case
            when charge_type like 'Unused%' then 'unused'
            when charge_type <> 'Usage' then 'purchase'
            when pricing_model in ('Reservation', 'SavingsPlan') then 'covered'
            else 'usage'
        end as charge,
        case when subscription in ({{texts .Apart}}) then subscription else '' end as apart
    from {{totals .Scope}}
)
group by {{include "group_columns.sql" .}}, charge, unit, layout, {{if not .CostsOnly}}family, runtime, {{end}}apart, "month", exchange_rate
