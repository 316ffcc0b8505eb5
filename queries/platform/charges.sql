-- The daily charges that pipelines can cause: all of Data Factory, and Synapse's pipelines, data flows and Spark.
-- With .Wide, also the services around them, and pipeline is then just one of those that the bill names.
-- A row is a resource's meter, with its days in one text: the long names are grouped, sent and read once, not once a day.
{{- $line := "resource, named, fired, subcategory, meter, family, runtime, unit, used, reserved"}}
with charged as (
    select *,
        {{if .Wide}}pipeline <> ''{{else}}pipeline{{end}} as named,
        {{if .Wide}}false{{else}}resource_id like '%/triggers/%'{{end}} as fired,
        charge_type = 'Usage' as used, pricing_model in ('Reservation', 'SavingsPlan') as reserved
    from {{totals .Scope}}
    where {{folded "service"}} like 'azure data factory%'
        or family in ({{families "runs"}})
    {{- if .Wide}}
        or family in ({{families "advice"}})
        or resource like '%/microsoft.kusto/clusters/%'
        or lower(meter) like '%data stored' and regexp_extract({{folded "concat(service, ' ', subcategory)"}}, 'data lake|hierarchical namespace|onelake') <> ''
    {{- end}}
),
series as (
    select *, row_number() over (order by {{$line}}) as id
    from (select {{$line}}, max(pipeline) as pipeline, max(exchange_rate) as exchange from charged group by {{$line}})
),
days as (
    select id, date_diff('day', {{date .Scope.Period.First}}, "date") as "day", sum(cost) as cost, coalesce(sum(quantity), 0) as quantity
    from (select id, {{eachCost}}, {{eachQuantity}} from charged join series using ({{$line}}))
    group by id, "date"
)
select resource, pipeline, fired, subcategory, meter, family, runtime, unit, used, reserved, cast(coalesce(exchange, 0) as varchar), amounts
from (
    select id, {{joined `cast("day" as varchar) || ':' || cast(cost as varchar) || ':' || cast(quantity as varchar)`}} as amounts
    from days
    group by id
) as packed
join series using (id)
order by id
