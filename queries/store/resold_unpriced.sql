-- The lines that have no selling price, in a relation of lines as users see them.
select date_trunc('month', date)::date, currency,
    coalesce(nullif(meter, ''), nullif(product, ''), nullif(service, ''), charge_type)
        || case when resource_name <> '' then ' (' || resource_name || ')' else '' end,
    count(*)
from ({{.}})
where cost is null
group by all
order by all
