-- Daily cost by service, group, resource and meter, in a bounded number of rows. At each level the largest so many
-- keep their names, and the others of one parent become one, whose name is null. Nothing is dropped.
-- There may be millions of resources, so they go by numbers, and are folded before any name is grouped.
{{- $own := hash "lower(service), subscription, resource_group, resource"}}
{{- $cell := hash "lower(service), subscription, resource_group, coalesce(named, chr(1)), lower(subcategory), lower(meter)"}}
{{- $charged := printf "(select *, case when %s in (select id from largest) then resource end as named from %s) as charged" $own (totals .Scope)}}
with largest as (
    select id
    from (select {{$own}} as id, sum(abs(cost)) as size from {{totals .Scope}} group by 1) as resources
    order by size desc, id
    limit {{.Resources}}
),
cells as (
    select {{$cell}} as cell, {{hash "lower(service)"}} as s, {{hash "lower(service), subscription, resource_group"}} as g,
        max(service) as service, max(subscription) as subscription, max(subscription_name) as subscription_name,
        max(resource_group) as resource_group, max(named) as resource, max(subcategory) as subcategory,
        max(meter) as meter, sum(abs(cost)) as size
    from {{$charged}}
    group by 1, 2, 3
),
ranked as (
    select *,
        dense_rank() over (order by service_size desc, s) <= {{.Services}} as service_kept,
        dense_rank() over (order by group_size desc, g) <= {{.Groups}} as group_kept,
        row_number() over (order by size desc, cell) <= {{.Meters}} as meter_kept
    from (
        select *, sum(size) over (partition by s) as service_size, sum(size) over (partition by g) as group_size,
            max(service) over (partition by s) as service_name,
            max(subscription_name) over (partition by subscription) as owner
        from cells
    ) as sized
),
leaves as (
    select *, dense_rank() over (order by service, subscription, resource_group, resource, subcategory, meter) as leaf
    from (
        select cell,
            case when service_kept then service_name end as service,
            case when service_kept and group_kept then subscription end as subscription,
            case when service_kept and group_kept then owner end as owner,
            case when service_kept and group_kept then resource_group end as resource_group,
            case when service_kept and group_kept then resource end as resource,
            case when service_kept and group_kept and meter_kept then subcategory end as subcategory,
            case when service_kept and group_kept and meter_kept then meter end as meter
        from ranked
    ) as folded
),
days as (
    select leaf, date_diff('day', {{date .Scope.Period.First}}, "date") as "day", sum(cost) as cost
    from (
        select leaf, {{eachCost}}
        from (select *, {{$cell}} as cell from {{$charged}}) as numbered
        join (select cell, leaf from leaves) as places using (cell)
    ) as dated
    group by leaf, "date"
)
select service, subscription, owner, resource_group, resource, subcategory, meter, amounts
from (
    select leaf, {{joined `cast("day" as varchar) || ':' || cast(cost as varchar)`}} as amounts from days group by leaf
) as packed
join (select distinct leaf, service, subscription, owner, resource_group, resource, subcategory, meter from leaves) as names
    using (leaf)
order by leaf
