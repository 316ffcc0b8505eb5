-- The daily cost and quantity of the lines that a selection chooses. A selection is a file that gives rows of totals
-- with two more columns: holder, which is the resource or what it is folded into, and part, which keeps series apart.
-- A row here is a series with its days in one text: the long names are grouped, sent and read once, not once a day.
-- The selection is read twice, which takes less time and far less memory than holding it.
{{- $apart := "holder, part, service, subcategory, meter, unit, charge_type, pricing_model"}}
{{- $id := hash $apart}}
{{- if .Finely}}{{$id = hash (print $apart ", exchange_rate")}}{{end}}
with {{with .With}}{{include . $.Data}},{{end}}
series as (
    select {{$id}} as id, {{$apart}},
        max(subscription) as subscription, max(resource_group) as resource_group, max(region) as region,
        max(pipeline) as pipeline, max(meter_id) as meter_id, max(family) as family, max(runtime) as runtime,
        max(layout) as layout, coalesce(max(frequency), '') as frequency, max(commitment) as commitment,
        coalesce(max(commitment_name), '') as commitment_name,
        cast(coalesce(max(exchange_rate), 0) as double) as exchange_rate
    from ({{include .File .Data}})
    group by {{$apart}}{{if .Finely}}, exchange_rate{{end}}
),
days as (
    select id, date_diff('day', {{date .First}}, "date") as "day", sum(cost) as cost, coalesce(sum(quantity), 0) as quantity
    from (select id, {{eachCost}}, {{eachQuantity}} from (select *, {{$id}} as id from ({{include .File .Data}})))
    group by id, "date"{{if .Finely}}, cost < 0{{end}}
)
select {{$apart}}, subscription, resource_group, region, pipeline, meter_id, family, runtime, layout, frequency,
    commitment, commitment_name, exchange_rate, amounts
from (
    select id, {{joined (printf `cast("day" as varchar) || ':' || %s || ':' || %s` (digits "cost") (digits "quantity"))}} as amounts
    from days
    group by id
) as packed
join series using (id)
order by {{$apart}}, exchange_rate
